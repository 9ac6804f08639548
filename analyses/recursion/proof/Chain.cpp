// Proves that the frames of a call are the model's, in the model's order.
//
// Let D be the model's frames and T map a frame to its first recursive call.
// If the entry is the least of D, T leads from each frame to the next in D,
// only the greatest makes no call, and D is finite, then by induction the call
// visits exactly D in ascending order. What frames do after their call then
// runs over D in descending order.

#include "recursion/proof/Proof.h"

using namespace llvm;

namespace hone::recursion {
namespace {

class ChainProver {
public:
  ChainProver(Proof &P, const ChainModel &Model)
      : P(P), Code(P.Code), Known(P.Known), Sets(P.Sets), Model(Model) {
    for (auto [Each, Guessed] : zip(Code.Paths, Model.Paths)) {
      Domains.push_back(Guessed.Domain & Each.When);
      for (auto &[Id, Value] : Guessed.Dependent)
        Domains.back() &= equal(atom(Id), Value);
    }
    for (const State &Each : Code.States)
      if (Each.Coordinate) {
        Counters.push_back(*Each.Coordinate);
        Unwound.push_back(*Each.Unwound);
      }
  }

  OrDecline<Execution> prove() {
    proveOrder();
    if (std::optional<Decline> Refused = proveUnwinding())
      return *Refused;
    Execution Result;
    for (unsigned Index : seq(Code.Paths.size()))
      addStatements(Index, Result.Statements);
    // In the order of their first instances, as far as the source shows that.
    std::ranges::stable_sort(Result.Statements, {}, [](const Instances &Each) {
      return *Each.Time.front().asNumber();
    });
    Result.Precedes = [&P = P,
                       All = Result.Statements](size_t First, size_t Second,
                                                const Substitution &Primed,
                                                const isl::set &Conflicts) {
      return Conflicts.intersect(P.Sets(
          precedes(All[First].Time,
                   P.Known.substitute(ArrayRef(All[Second].Time), Primed))));
    };
    return Result;
  }

  std::optional<Decline> bound() {
    std::vector<isl::set> Frames;
    for (const Formula &Each : Domains) {
      Frames.push_back(Sets(Each));
      if (!P.isBounded(Frames.back(), Code.Frame))
        return P.fail("it comes to an end");
    }
    for (auto [Index, Id] : enumerate(Unwound))
      if (!boundCounter(Index, Frames))
        return P.fail("'" + Known[Id].Name +
                      "' does not overflow as frames unwind");
    return std::nullopt;
  }

private:
  ArrayRef<Polynomial> timeOf(unsigned Function) const {
    return Model.Functions[Function].Time;
  }
  Substitution frameOf(ArrayRef<Polynomial> Values) const {
    return substitutionOf(Code.Frame, Values);
  }
  isl::set framesOf(unsigned Function, const Substitution &At) {
    isl::set All = Sets.nothing();
    for (auto [Each, Domain] : zip(Code.Paths, Domains))
      if (Each.Function == Function)
        All = All.unite(Sets(Known.substitute(Domain, At)));
    return All.coalesce();
  }

  void proveOrder() {
    Substitution Entry = frameOf(Code.Entry), Other = primed(Known, Code.Frame);
    P.refute(framesOf(0, Entry).complement(),
             "the first frame is one of the loops'");
    std::vector<isl::set> Others;
    for (unsigned Function : seq(Model.Functions.size())) {
      Others.push_back(framesOf(Function, Other));
      P.refute(Others.back().intersect(
                   Sets(precedes(Known.substitute(timeOf(Function), Other),
                                 Known.substitute(timeOf(0), Entry)))),
               "the loops start with the first frame");
    }

    for (auto [Each, Domain] : zip(Code.Paths, Domains)) {
      isl::set Frames = Sets(Domain);
      ArrayRef<Polynomial> Now = timeOf(Each.Function);
      std::vector<Polynomial> Next;
      if (!Each.Calls.empty()) {
        const Call &First = Each.Calls.front();
        Next = Known.substitute(timeOf(First.Function), frameOf(First.Frame));
        P.refute(
            Frames.subtract(framesOf(First.Function, frameOf(First.Frame))),
            "each call stays within the loops");
        P.refute(Frames.subtract(Sets(precedes(Now, Next))),
                 "each call advances the loops");
      }
      for (auto [Function, Rivals] : enumerate(Others)) {
        std::vector<Polynomial> Then =
            Known.substitute(timeOf(Function), Other);
        isl::set Pairs = Frames.intersect(Rivals);
        isl::set Later = Pairs.intersect(Sets(precedes(Now, Then)));
        if (Each.Calls.empty())
          P.refute(Later, "the loops end with the last frame");
        else
          P.refute(Later.intersect(Sets(precedes(Then, Next))),
                   "the calls skip no iteration of the loops");
        Formula IsSame =
            Function == Each.Function
                ? allEqual(atoms(Code.Frame),
                           Known.substitute(ArrayRef(atoms(Code.Frame)), Other))
                : Formula::never();
        P.refute(
            Pairs.intersect(Sets(allEqual(Now, Then))).subtract(Sets(IsSame)),
            "each iteration is one frame");
      }
      for (const Bound &Limit : Each.Bounds)
        if (!Known.mentions(Limit.Amount, Symbol::Unwound) &&
            (isAffine(Limit.Amount) || !Limit.IsUndefined))
          P.demand(Limit, Frames);
    }
  }

  /// Where a call of \p Function returns at once and changes nothing.
  Formula idle(unsigned Function, const Substitution &At) {
    Formula Result = Formula::never();
    for (const Path &Each : Code.Paths)
      if (Each.Function == Function && Each.Calls.empty() &&
          Each.Work.front().empty() && Each.Statics == atoms(Counters))
        Result |= Known.substitute(Each.When, At);
    return Result;
  }

  /// Z is a set of values of the static counters. It holds those that the last
  /// frame leaves, and each frame's rest maps it into itself. If every later
  /// call does nothing in Z, those calls vanish and only the updates remain.
  std::optional<Decline> proveUnwinding() {
    bool CallsAgain =
        any_of(Code.Paths, [](auto &Each) { return Each.Calls.size() > 1; });
    auto Z = [&](ArrayRef<Polynomial> Values) {
      return CallsAgain ? idle(0, substitutionOf(Counters, Values)) : Formula();
    };
    if (Known.mentions(Z(atoms(Unwound)), Symbol::Coordinate))
      return P.fail("its later calls do nothing");
    for (auto [Each, Domain] : zip(Code.Paths, Domains)) {
      isl::set Frames =
          Sets(Domain & (Each.Calls.empty() ? Formula() : Z(atoms(Unwound))));
      P.refute(Frames.subtract(Sets(Z(Each.Statics))),
               "its later calls do nothing");
      for (const Call &Later : drop_begin(Each.Calls, !Each.Calls.empty())) {
        P.refute(
            Frames.subtract(Sets(idle(Later.Function, frameOf(Later.Frame)))),
            "its later calls do nothing");
        // Their tests must mean what the model takes them to.
        for (const Path &Idle : Code.Paths)
          if (Idle.Function == Later.Function && Idle.Calls.empty() &&
              !all_of(Idle.Bounds, std::mem_fn(&Bound::IsUndefined)))
            return P.fail("its later calls do nothing");
      }
      for (const Bound &Limit : Each.Bounds)
        if (Known.mentions(Limit.When, Symbol::Unwound) ||
            (Known.mentions(Limit.Amount, Symbol::Unwound) &&
             none_of(Unwound, [&](AtomId Id) {
               return Limit.Amount.leadOver(atom(Id));
             })))
          return P.fail("its counters do not overflow as frames unwind");
    }
    return std::nullopt;
  }

  /// A counter starts at some value that a frame sets, and each frame moves it
  /// by at most a known number. isl cannot count frames, so the guard does.
  bool boundCounter(size_t Index, ArrayRef<isl::set> Frames) {
    Polynomial Self = atom(Unwound[Index]);
    std::vector<std::pair<Polynomial, isl::set>> Starts;
    int64_t Down = 0, Up = 0;
    std::vector<IntegerType> Types;
    for (auto [Each, Where] : zip(Code.Paths, Frames)) {
      const Polynomial &Last = Each.Statics[Index];
      if (!Last.leadOver(Self) && Known.mentions(Last, Symbol::Unwound))
        return false;
      if (!Last.leadOver(Self))
        Starts.emplace_back(Last, Where);
      for (const Bound &Limit : Each.Bounds)
        if (std::optional<int64_t> Move = Limit.Amount.leadOver(Self)) {
          Down = std::min(Down, *Move);
          Up = std::max(Up, *Move);
          if (!is_contained(Types, Limit.Type))
            Types.push_back(Limit.Type);
        }
    }
    std::optional<Interval> Start = Sets.rangeOf(Starts, P.Admitted);
    if (!Start)
      return false;
    Extent Values{{*Start}};
    for (auto [Function, Own] : enumerate(Model.Functions)) {
      Values.push_back({{Down, Up}});
      for (const ChainModel::Counter &Counter : Own.Counters) {
        std::vector<std::pair<Polynomial, isl::set>> Parts;
        for (auto [Each, Where] : zip(Code.Paths, Frames))
          if (Each.Function == Function)
            Parts.emplace_back(atom(Counter.Id), Where);
        std::optional<Interval> Range = Sets.rangeOf(Parts, P.Admitted);
        if (!Range)
          return false;
        Values.back().push_back({0, Range->High - Range->Low + 1});
      }
    }
    for (IntegerType Type : Types)
      P.Guard.Fits.emplace_back(Values, Type);
    return true;
  }

  /// Time starts with 0 on the way down, 1 in the last frame, 2 on the way up.
  void addStatements(unsigned Index, std::vector<Instances> &To) {
    const Path &Own = Code.Paths[Index];
    const ChainModel::Function &Loops = Model.Functions[Own.Function];
    const Substitution &Dependent = Model.Paths[Index].Dependent;
    Statement Updates{.Position = UINT_MAX};
    for (auto [Id, Last] : zip(Unwound, Own.Statics))
      if (Last != atom(Id))
        Updates.Updates.emplace_back(Id, Last);

    for (auto [Segment, Work] : enumerate(Own.Work)) {
      std::vector<Statement> All = Work;
      if (Segment + 1 == Own.Work.size() && !Updates.Updates.empty())
        All.push_back(Updates);
      for (const Statement &Each : All) {
        Instances New{substitute(Known, Each, Dependent)};
        int Phase = Own.Calls.empty() ? 1 : Segment ? 2 : 0;
        New.Time = {Phase};
        for (const Polynomial &Part : Loops.Time)
          New.Time.push_back(Phase == 2 ? -Part : Phase == 1 ? 0 : Part);
        append_range(New.Time, Each.timeInFrame());
        for (const ChainModel::Counter &Counter : Loops.Counters)
          New.Axes.push_back(
              {Counter.Id, atom(Counter.Id) * (Counter.Step < 0 ? -1 : 1)});
        for (const Level &Loop : Each.Loops)
          New.Axes.push_back(
              {Loop.Counter, atom(Loop.Counter) * (Loop.Step < 0 ? -1 : 1)});
        for (const Instances::Axis &Axis : New.Axes)
          New.Ids.push_back(Axis.Id);
        New.Domain = Sets.project(Sets(Domains[Index] & Each.Inside), New.Ids);
        To.push_back(std::move(New));
      }
    }
  }

  Proof &P;
  Slice &Code;
  Symbols &Known;
  Solver &Sets;
  const ChainModel &Model;
  std::vector<Formula> Domains; ///< For each path.
  std::vector<AtomId> Counters, Unwound;
};

} // namespace

OrDecline<Execution> proveChain(Proof &P, const ChainModel &Model) {
  return ChainProver(P, Model).prove();
}

std::optional<Decline> boundChain(Proof &P, const ChainModel &Model) {
  return ChainProver(P, Model).bound();
}

} // namespace hone::recursion
