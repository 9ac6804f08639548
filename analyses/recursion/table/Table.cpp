// The function changes nothing, so a call is a function of its frame. Proved
// over every branch that data may choose: a bounded box holds the entry and all
// callees, and each callee comes before its caller. A first pass marks the
// cells that the recursion reaches and a second computes only those, so nothing
// runs that the original would not run. Sweep.cpp does without marks.

#include "recursion/table/Table.h"

#include "hone/analyses/Constructs.h"
#include "recursion/nest/Readable.h"
#include "recursion/proof/Invariant.h"
#include "recursion/slice/Slicer.h"

using namespace clang;

namespace hone::recursion {
namespace {

constexpr size_t MaxAxes = 3;
constexpr int64_t MaxReach = 7;

class Tabulator {
public:
  Tabulator(const Unit &U, Slice &Code, Table &Cells)
      : P(U, Code), Code(Code), Known(Code.Known), Cells(Cells),
        Entry(substitutionOf(Code.Frame, Code.Entry)) {}

  std::optional<Decline> prove(Tracer &Runner, ArrayRef<Trace> Traces) {
    for (const Call &Made : Code.Paths.front().Calls) {
      Transition &Next = Calls.emplace_back(Made.When);
      for (auto [Id, Passed] : llvm::zip(Code.Frame, Made.Frame)) {
        // Only a hope, which the generated code checks at each call.
        Next.Next[Id] = Passed.isExact() ? Passed : atom(Known.scratch(1)[0]);
        Cells.IsChecked |= !Passed.isExact();
        if (!Passed.isExact())
          Next.When &=
              atLeast(Next.Next[Id], 0) & !atLeast(Next.Next[Id], atom(Id));
      }
    }
    std::vector<Formula> Candidates = candidatesFrom(Runner, Traces);
    Formula Holds = inductivePartOf(P, Candidates, {}, Calls);
    if (!P.Sets.tupleOf(P.Sets(Holds), Code.Frame).is_bounded().is_true()) {
      addSlopes(Candidates);
      Holds = inductivePartOf(P, Candidates, {}, Calls);
    }
    for (const Formula &Each : Holds.conjuncts())
      P.refute(P.Sets(!Known.substitute(Each, Entry)),
               "the first call lies in a table");
    Reach = P.Sets(Holds).coalesce();
    for (const Bound &Limit : Code.Paths.front().Bounds)
      if (!Limit.IsUndefined)
        P.demand(Limit, Reach);
    std::vector<Sample> Samples;
    for (const Trace &Each : Traces)
      Samples.push_back(Each.Start);
    if (std::optional<Decline> Refused = P.conclude(std::move(Samples)))
      return Refused;
    Reach = Reach.intersect(P.Admitted);
    return chooseAxes();
  }

  Proof P;
  isl::set Reach;

private:
  /// A parameter that no test limits may keep pace with one that is limited.
  /// The frames then lie in a cone from the entry, whose edges are calls.
  void addSlopes(std::vector<Formula> &Candidates) {
    std::set<Polynomial> Edges;
    for (Transition &Each : Calls)
      for (AtomId A : Code.Frame)
        for (AtomId B : Code.Frame)
          if (std::optional<int64_t> StepA = Each.Next[A].leadOver(atom(A)),
              StepB = Each.Next[B].leadOver(atom(B));
              A != B && StepA && StepB && *StepA && *StepB)
            Edges.insert((atom(A) - Entry[A]) * *StepB -
                         (atom(B) - Entry[B]) * *StepA);
    for (const Polynomial &Each : Edges)
      Candidates.push_back(atLeast(Each, 0));
  }

  /// The comparisons, of the code's or with the entry, that all traces keep.
  std::vector<Formula> candidatesFrom(Tracer &Runner, ArrayRef<Trace> Traces) {
    std::set<Polynomial> Tests;
    for (AtomId Id : Code.Frame) {
      Tests.insert(atom(Id));
      for (AtomId Other : Code.Frame)
        Tests.insert(atom(Id) - Entry[Other]);
    }
    for (const Call &Made : Code.Paths.front().Calls)
      for (const Polynomial &Each : Made.When.tests())
        if (!Known.mentions(Each, Symbol::Counter) && !Known.isFixed(Each))
          Tests.insert(Each.where(
              [](const Monomial &Factors) { return !Factors.empty(); }));
    std::vector<Formula> Candidates;
    for (const Polynomial &Test : Tests) {
      for (const Polynomial &Signed : {Test, -Test}) {
        std::multiset<int64_t> Lows;
        bool Falls = false;
        for (const Trace &Each : Traces) {
          int64_t Low = INT32_MAX;
          for (const Trace::Visit &Then : Each.Visits) {
            int64_t Value = Known.evaluate(Signed, Runner.sampleAt(Each, Then));
            Falls |= Value < Low && Low != INT32_MAX;
            Low = std::min(Low, Value);
          }
          Lows.insert(Low);
        }
        // The side from which a parameter starts is limited by the traces only.
        if (!Falls && (-Signed).asAtom() && *Lows.begin() < 0)
          continue;
        // A true limit is met again and again. Small entries may pass it a
        // little.
        int64_t Low = *Lows.begin();
        if (std::abs(Low) <= MaxReach &&
            3 * (Lows.count(Low) + Lows.count(Low + 1)) > 2 * Lows.size())
          for (int64_t Slack : {0, 1})
            Candidates.push_back(
                atLeast(Signed, std::min<int64_t>(Low, 1) - Slack));
      }
    }
    return Candidates;
  }

  bool holdsForCalls(llvm::function_ref<Formula(const Transition &)> Claim) {
    return llvm::all_of(Calls, [&](const Transition &Each) {
      return isEmpty(
          Reach.intersect(P.Sets(Each.When)).subtract(P.Sets(Claim(Each))));
    });
  }

  /// Of the orders that put callees first, one that needs the fewest rows.
  std::optional<Decline> chooseAxes() {
    std::vector<Table::Axis> Axes;
    for (auto [Id, First] : llvm::zip(Code.Frame, Code.Entry)) {
      std::optional<Interval> Values =
          P.Sets.rangeOf({{atom(Id), Reach}}, P.Admitted);
      if (!Values)
        return P.fail("'" + Known[Id].Name + "' stays within a table");
      Axes.push_back(
          {Id, cast<ParmVarDecl>(Known[*First.asAtom()].Variable), *Values});
    }
    auto Permutation = llvm::to_vector(llvm::seq(Axes.size()));
    do {
      for (unsigned Signs = 0; Signs < 1U << Axes.size(); ++Signs) {
        std::vector<Table::Axis> Tried;
        std::vector<Polynomial> Index;
        for (size_t Each : Permutation) {
          Tried.push_back(Axes[Each]);
          Tried.back().EndsLow = !(Signs >> Each & 1);
          Index.push_back(atom(Axes[Each].Coordinate) *
                          (Tried.back().EndsLow ? 1 : -1));
        }
        if (!holdsForCalls([&](const Transition &Each) {
              return precedes(Known.substitute(ArrayRef(Index), Each.Next),
                              Index);
            }))
          continue;
        std::optional<int64_t> Rows;
        for (int64_t Most = MaxReach;
             Most >= 0 && holdsForCalls([&](const Transition &Each) {
               return atLeast(Known.substitute(Index[0], Each.Next) + Most,
                              Index[0]);
             });
             --Most)
          Rows = Most;
        if (Cells.Axes.empty() ||
            Rows.value_or(INT64_MAX) < Cells.Reach.value_or(INT64_MAX))
          std::tie(Cells.Axes, Cells.Reach) = std::pair(Tried, Rows);
      }
    } while (std::next_permutation(Permutation.begin(), Permutation.end()));
    if (Cells.Axes.empty())
      return P.fail(
          "some order of a table puts every callee before its caller");
    findDescents();
    findLadders();
    return std::nullopt;
  }

  /// The fewest axes along which, taken together, every call goes down.
  void findDescents() {
    for (unsigned Set : {1, 2, 4, 3, 5, 6, 7}) {
      if (Set >> Cells.Axes.size())
        continue;
      std::vector<unsigned> Chosen;
      Polynomial Height;
      for (auto [Index, Each] : llvm::enumerate(Cells.Axes))
        if (Set >> Index & 1) {
          Chosen.push_back(Index);
          Height = Height + atom(Each.Coordinate) * (Each.EndsLow ? 1 : -1);
        }
      // What data takes off a parameter is hoped to be positive, no more.
      auto IsExact = [&](const Call &Made) {
        return llvm::all_of(llvm::zip(Code.Frame, Made.Frame), [&](auto Pair) {
          return std::get<1>(Pair).isExact() ||
                 !llvm::is_contained(Height.atoms(), std::get<0>(Pair));
        });
      };
      if (llvm::all_of(Code.Paths.front().Calls, IsExact) &&
          holdsForCalls([&](const Transition &Each) {
            return atLeast(Height - 1, Known.substitute(Height, Each.Next));
          })) {
        Cells.Descents = std::move(Chosen);
        return;
      }
    }
  }

  void findLadders() {
    for (auto [Index, Axis] : llvm::enumerate(Cells.Axes)) {
      Polynomial Height = atom(Axis.Coordinate) * (Axis.EndsLow ? 1 : -1);
      unsigned Level = 0, Others = 0;
      for (const Transition &Each : Calls) {
        Polynomial Drop = Height - Known.substitute(Height, Each.Next);
        Level += Drop == 0;
        Others += Drop.asNumber().value_or(-1) < 0;
      }
      if (Level == 1 && Others == 0 && !Cells.Descents.empty())
        Cells.Ladders.push_back(Index);
    }
  }

  Slice &Code;
  Symbols &Known;
  Table &Cells;
  Substitution Entry;
  std::vector<Transition> Calls;
};

/// Whether each argument that data decides is its parameter less something.
bool onlyDescendsByData(const Slice &Code) {
  for (const Call &Made : Code.Paths.front().Calls)
    for (auto [First, Passed] : llvm::zip(Code.Entry, Made.Frame)) {
      const auto *Parameter =
          cast<ParmVarDecl>(Code.Known[*First.asAtom()].Variable);
      const auto *Difference = dyn_cast<BinaryOperator>(
          Made.Source->getArg(Parameter->getFunctionScopeIndex())
              ->IgnoreParenImpCasts());
      if (!Passed.isExact() &&
          !(Difference && Difference->getOpcode() == BO_Sub &&
            variableNamedBy(Difference->getLHS()) == Parameter))
        return false;
    }
  return true;
}

} // namespace

std::optional<OrDecline<Solution>> tabulate(Unit &U, const Cycle &Calls) {
  const FunctionDecl &Function = Calls.entry();
  if (Calls.Functions.size() > 1 ||
      !Function.getReturnType()->isArithmeticType() ||
      llvm::any_of(Calls.callsIn(*Function.getBody()),
                   [&](const CallExpr *Each) {
                     return Each->getNumArgs() != Function.getNumParams();
                   }))
    return std::nullopt;
  Solution Result{Solution::Tabulation, std::make_unique<Slice>(Calls)};
  Slice &Code = *Result.Code;
  Slicer Sliced(U, Code, {});
  if (Sliced.sliceForTable() || Code.Everything.writes() ||
      Code.Everything.Ordered || Code.Everything.Escape ||
      !Code.States.empty() || !Code.Carried.empty() || Code.Frame.empty() ||
      Code.Frame.size() > MaxAxes ||
      llvm::is_contained(Code.Entry, Polynomial(0)) ||
      llvm::any_of(Function.parameters(),
                   [&](const ParmVarDecl *Each) {
                     return Each->getType()->isPointerType() &&
                            llvm::any_of(
                                Calls.callsIn(*Function.getBody()),
                                [&](const CallExpr *Made) {
                                  return variableNamedBy(Made->getArg(
                                             Each->getFunctionScopeIndex())) !=
                                         Each;
                                });
                   }) ||
      !onlyDescendsByData(Code))
    return std::nullopt;

  Tracer Runner(Code, Solution::Tabulation);
  std::vector<Trace> Traces = Runner.explore();
  // Where a few calls coincide, as in halving, a table would be almost empty.
  size_t Visits = 0, Repeats = 0;
  for (const Trace &Each : Traces)
    Visits += Each.Visits.size(), Repeats += Each.Repeats;
  bool Halves = llvm::any_of(Code.Paths.front().Calls, [&](const Call &Made) {
    return llvm::any_of(Made.Frame, [&](const Polynomial &Passed) {
      return llvm::any_of(Passed.atoms(), [&](AtomId Id) {
        return Code.Known[Id].Kind == Symbol::Quotient;
      });
    });
  });
  if (Halves || 4 * Repeats <= Visits)
    return std::nullopt;

  OrDecline<Demand> Marking = demandOf(U, Calls);
  if (auto *Refused = std::get_if<Decline>(&Marking))
    return *Refused;
  Result.Cells.Marking = std::get<Demand>(Marking);
  Tabulator Prover(U, Code, Result.Cells);
  if (std::optional<Decline> Refused = Prover.prove(Runner, Traces))
    return *Refused;
  if (std::optional<Decline> Refused = finishGuard(Prover.P, {}))
    return *Refused;
  Result.Cells.WatchesErrno = Code.Everything.ErrorNumbers.size() > 1;
  Result.Cells.Whole = sweepOf(Sliced, Prover.P, Result.Cells, Prover.Reach);
  Result.Guard = std::move(Prover.P.Guard);
  Result.SavesCalls = true;
  return Result;
}

} // namespace hone::recursion
