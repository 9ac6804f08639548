// Proves that a call runs each statement once for each point of its box.
//
// Reach holds in the first frame and passes to every callee. On each path from
// a frame in Reach, the calls lower a measure that is not negative, and their
// boxes and the frame's own instances partition the frame's box. Induction on
// the measure gives the claim. Any two instances then part company in one
// frame, so the order within frames gives the order of all.

#include "recursion/proof/Invariant.h"

using namespace llvm;

namespace hone::recursion {
namespace {

using Box = CoverModel::Box;

/// The observed values at \p Point of the box of the frame \p At.
std::vector<Polynomial> pointOf(Symbols &Known, const Box &Shape,
                                const Substitution &At,
                                ArrayRef<Polynomial> Point) {
  std::vector<Polynomial> Values = Known.substitute(ArrayRef(Shape.Start), At);
  for (auto [Steps, Count] : zip(Shape.Steps, Point))
    for (auto [Value, Step] : zip(Values, Steps))
      Value = Value + Count * Step;
  return Values;
}

Formula isInside(Symbols &Known, const Box &Shape, const Substitution &At,
                 ArrayRef<Polynomial> Point) {
  Formula Result;
  for (auto [Count, Index] : zip(Shape.Counts, Point))
    Result &= atLeast(Index, 0) & !atLeast(Index, Known.substitute(Count, At));
  return Result;
}

/// Instances of one box in one frame: those of a call, or of a statement.
struct Part {
  Formula Holds; ///< For some values of its fresh atoms.
  std::vector<Polynomial> Time;
};

/// The parts of \p Taken that run \p Shape with the observed \p Values.
std::vector<Part> partsOf(Slice &Code, const Path &Taken, const Box &Shape,
                          ArrayRef<Polynomial> Values) {
  Symbols &Known = Code.Known;
  std::vector<Part> Parts;
  for (auto [Index, Made] : enumerate(Taken.Calls)) {
    Substitution At = substitutionOf(Code.Frame, Made.Frame);
    std::vector<Polynomial> Point = atoms(Known.scratch(Shape.Counts.size()));
    Parts.push_back({isInside(Known, Shape, At, Point) &
                         allEqual(Values, pointOf(Known, Shape, At, Point)),
                     {2 * Index + 1}});
  }
  for (auto [Index, Segment] : enumerate(Taken.Work))
    for (const Statement &Work : Segment) {
      if (!is_contained(Shape.Statements, &Work))
        continue;
      SmallVector<AtomId> Counters;
      for (const Level &Each : Work.Loops)
        Counters.push_back(Each.Counter);
      Substitution Fresh = primed(Known, Counters);
      Parts.push_back(
          {Known.substitute(Work.Inside, Fresh) &
               allEqual(Values,
                        Known.substitute(ArrayRef(Shape.Observed), Fresh)),
           {2 * Index}});
      append_range(Parts.back().Time,
                   Known.substitute(ArrayRef(Work.timeInFrame()), Fresh));
    }
  return Parts;
}

class CoverProver {
public:
  CoverProver(Proof &P, const CoverModel &Model)
      : P(P), Code(P.Code), Known(P.Known), Sets(P.Sets), Model(Model),
        Entry(substitutionOf(Code.Frame, Code.Entry)) {
    for (const Box &Each : Model.Boxes)
      for (const Polynomial &Count : Each.Counts)
        if (!Known.isFixed(Count))
          Sides.insert(Count);
    for (const Path &Each : Code.Paths)
      for (const Call &Made : Each.Calls)
        Calls.push_back({Each.When, substitutionOf(Code.Frame, Made.Frame)});
  }

  OrDecline<Execution> prove() {
    findReach();
    proveDescent();
    Execution Result;
    std::vector<std::vector<Polynomial>> Values;
    for (const Box &Each : Model.Boxes) {
      provePartition(Each);
      std::optional<Instances> Realised = realise(Each);
      if (!Realised)
        return P.fail(
            "one value of each variable gives the statement's subscripts");
      Values.push_back(pointOf(Known, Each, Entry, atoms(Realised->Ids)));
      Result.Statements.push_back(std::move(*Realised));
    }
    Result.Precedes = [&P = P, &Model = Model, Reach = Reach,
                       Values](size_t First, size_t Second,
                               const Substitution &Primed,
                               const isl::set &Conflicts) {
      isl::set Ordered = P.Sets.nothing();
      for (const Path &Each : P.Code.Paths) {
        isl::set Pairs =
            Conflicts.intersect(Reach).intersect(P.Sets(Each.When));
        std::vector<Part> Later =
            partsOf(P.Code, Each, Model.Boxes[Second],
                    P.Known.substitute(ArrayRef(Values[Second]), Primed));
        for (const Part &A :
             partsOf(P.Code, Each, Model.Boxes[First], Values[First]))
          for (const Part &B : Later)
            if (Formula Order = precedes(A.Time, B.Time); !Order.isNever())
              if (isl::set Found =
                      Pairs.intersect(P.Sets(A.Holds & B.Holds & Order));
                  !isEmpty(Found))
                Ordered = Ordered.unite(Found);
      }
      return Ordered;
    };
    return Result;
  }

private:
  /// A side that is a power of the radix stays one if each call keeps it or
  /// divides it exactly. isl needs only that it is 1 or a multiple.
  Formula assumePowers() {
    Formula Assumed;
    for (const Polynomial &Side :
         Model.Radix ? Sides : std::set<Polynomial>()) {
      Assumed &=
          atLeast(Side, 1) &
          (equal(Side, 1) |
           equal(Known.divide(Symbol::Floor, Side, Model.Radix) * Model.Radix,
                 Side));
      P.Guard.Powers.push_back(Known.substitute(Side, Entry));
    }
    P.Guard.Radix = Model.Radix;
    return Assumed;
  }

  void findReach() {
    std::vector<Formula> Candidates;
    auto Hope = [&](const Formula &Each) {
      if (!Each.isAlways() && !is_contained(Candidates, Each))
        Candidates.push_back(Each);
    };
    std::vector<Polynomial> Monotone = atoms(Code.Frame);
    for (const Box &Each : Model.Boxes) {
      append_range(Monotone, pointOf(Known, Each, {}, Each.Counts));
      append_range(Monotone, Each.Start);
      for (const Polynomial &Count : Each.Counts) {
        Hope(atLeast(Count, 0));
        Hope(atLeast(Count, 1));
      }
    }
    for (const Polynomial &Each : Monotone) {
      Hope(atLeast(Each, Known.substitute(Each, Entry)));
      Hope(atLeast(Known.substitute(Each, Entry), Each));
    }
    // Splitting down to a threshold ends only if that is positive.
    for (const Transition &Each : Calls)
      for (AtomId Id : Known.leavesOf(Each.When))
        if (Known[Id].Today > 0)
          Hope(atLeast(atom(Id), 1));

    Formula Assumed = assumePowers();
    Formula Holds = inductivePartOf(P, Candidates, Assumed, Calls);
    for (const Formula &Each : Holds.conjuncts())
      P.refute(Sets(!Known.substitute(Each, Entry)),
               "the first call has a box");
    Reach = Sets(Holds & Assumed).coalesce();
  }

  void proveDescent() {
    Polynomial Measure;
    for (const Polynomial &Side : Sides)
      Measure = Measure + Side;
    for (const Transition &Each : Calls) {
      isl::set Callers = Reach.intersect(Sets(Each.When));
      Polynomial Next = Known.substitute(Measure, Each.Next);
      P.refute(
          Callers.intersect(Sets(atLeast(Next, Measure) | !atLeast(Next, 0))),
          "each call has a smaller box");
      for (const Polynomial &Side :
           Model.Radix ? Sides : std::set<Polynomial>()) {
        Polynomial Smaller = Known.substitute(Side, Each.Next);
        P.refute(Callers.subtract(Sets(equal(Smaller, Side) |
                                       equal(Smaller * Model.Radix, Side))),
                 "each call divides its box evenly");
      }
    }
    isl::set Lost = Reach;
    for (const Path &Each : Code.Paths) {
      isl::set Frames = Reach.intersect(Sets(Each.When));
      Lost = Lost.subtract(Sets(Each.When));
      for (const Bound &Limit : Each.Bounds)
        if (isAffine(Limit.Amount) || !Limit.IsUndefined)
          P.demand(Limit, Frames);
      for (const std::vector<Statement> &Segment : Each.Work)
        for (const Statement &Work : Segment)
          for (const Bound &Limit : Work.Does.Bounds)
            if (!Limit.IsUndefined)
              P.demand(Limit, Frames.intersect(Sets(Work.Inside)));
    }
    P.refute(Lost, "its assertions hold");
  }

  void provePartition(const Box &Shape) {
    std::vector<AtomId> Values = Known.scratch(Shape.Observed.size());
    std::vector<AtomId> Kept = Values;
    append_range(Kept, Code.Frame);
    std::vector<Polynomial> Point = atoms(Known.scratch(Shape.Counts.size())),
                            Other = atoms(Known.scratch(Shape.Counts.size()));
    isl::set Whole = Sets.project(
        Sets(isInside(Known, Shape, {}, Point) &
             allEqual(atoms(Values), pointOf(Known, Shape, {}, Point))),
        Kept);
    P.refute(Sets(precedes(Point, Other) &
                  allEqual(pointOf(Known, Shape, {}, Point),
                           pointOf(Known, Shape, {}, Other))),
             "the points of its box differ");

    for (const Path &Each : Code.Paths) {
      isl::set Frames = Reach.intersect(Sets(Each.When));
      if (isEmpty(Frames))
        continue;
      isl::set Missing = Frames.intersect(Whole);
      std::vector<Part> Parts = partsOf(Code, Each, Shape, atoms(Values)),
                        Again = partsOf(Code, Each, Shape, atoms(Values));
      for (const Part &A : Parts) {
        isl::set Own = Frames.intersect(Sets(A.Holds));
        isl::set Points = Sets.project(Sets(A.Holds), Kept);
        P.refute(Frames.intersect(Points).subtract(Whole),
                 "each call stays within its box");
        Missing = Missing.subtract(Points);
        for (const Part &B : Again)
          if (Formula Order = precedes(A.Time, B.Time); !Order.isNever())
            P.refute(Own.intersect(Sets(B.Holds & Order)),
                     "no point of its box is visited twice");
      }
      P.refute(Missing, "every point of its box is visited");
    }
  }

  /// Finds values for the statement's variables at each point of the first
  /// box. They need not be those of any real frame, so long as what it observes
  /// is the same: where possible the first frame serves as one large leaf.
  std::optional<Instances> realise(const Box &Shape) {
    const Statement &Work = *Shape.Statements.front();
    Instances Result{.Ids = Known.scratch(Shape.Counts.size())};
    std::vector<Polynomial> Wanted =
        pointOf(Known, Shape, Entry, atoms(Result.Ids));
    std::vector<AtomId> Free;
    Substitution Rest = Entry, Solved;
    for (const Level &Each : Work.Loops) {
      Free.push_back(Each.Counter);
      Rest[Each.Counter] = 0;
    }
    append_range(Free, Code.Frame);
    for (auto [Observed, Target] : zip(Shape.Observed, Wanted)) {
      Polynomial Gap = Known.substitute(Observed, Solved) - Target;
      for (AtomId Id : Free) {
        int64_t Slope = Gap.coefficientOf({Id});
        if (!Slope || quotient(Gap, Slope) * Slope != Gap)
          continue;
        Substitution New{{Id, atom(Id) - quotient(Gap, Slope)}};
        for (Polynomial &Each : make_second_range(Solved))
          Each = Known.substitute(Each, New);
        Solved.merge(New);
        break;
      }
    }
    for (Polynomial &Each : make_second_range(Solved))
      Each = Known.substitute(Each, Rest);
    Solved.merge(Rest);
    if (Known.substitute(ArrayRef(Shape.Observed), Solved) != Wanted)
      return std::nullopt;

    Result.Code = substitute(Known, Work, Solved);
    Result.Domain = Sets(isInside(Known, Shape, Entry, atoms(Result.Ids)));
    // With these values the statement computes what no frame did.
    for (const Bound &Limit : Result.Code.Does.Bounds)
      P.demand(Limit, Result.Domain);
    for (const Step &Each : Result.Code.Steps)
      for (auto &[Variable, Now] : Each.Known)
        if (Now.Kind == Value::Number &&
            !Variable->getType()->isReferenceType())
          P.demand({Now.Amount,
                    {P.U.ast().getIntWidth(Variable->getType()),
                     Variable->getType()->isSignedIntegerOrEnumerationType()}},
                   Result.Domain);
    for (AtomId Id : Result.Ids) {
      // A loop reads best if it counts as one of the variables does.
      const auto *Like = find_if(ArrayRef(Free), [&](AtomId Each) {
        return Known.isFixed(Solved[Each] - atom(Id)) && isAffine(Solved[Each]);
      });
      Result.Axes.push_back(
          {Id, Like == ArrayRef(Free).end() ? atom(Id) : Solved[*Like]});
    }
    return Result;
  }

  Proof &P;
  Slice &Code;
  Symbols &Known;
  Solver &Sets;
  const CoverModel &Model;
  Substitution Entry;
  std::set<Polynomial> Sides; ///< The counts that differ between frames.
  std::vector<Transition> Calls;
  isl::set Reach;
};

} // namespace

OrDecline<Execution> proveCover(Proof &P, const CoverModel &Model) {
  return CoverProver(P, Model).prove();
}

} // namespace hone::recursion
