// Slice, guess, prove, order, generate.

#include "hone/analyses/Constructs.h"
#include "recursion/nest/Order.h"
#include "recursion/nest/Readable.h"
#include "recursion/slice/Slicer.h"
#include "recursion/table/Table.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {
namespace {

/// A leaf with more instances than this pays for its call.
constexpr int64_t SmallLeaf = 64;

#define HONE_TRY(Declined)                                                     \
  if (std::optional<Decline> Refused = (Declined))                             \
  return Decline(*Refused)

template <typename T>
std::optional<Decline> refusalOf(const OrDecline<T> &Result) {
  const auto *Refused = std::get_if<Decline>(&Result);
  return Refused ? std::optional(*Refused) : std::nullopt;
}

void forEachStatement(const Slice &Code,
                      llvm::function_ref<void(const Statement &)> Visit) {
  for (const Path &Each : Code.Paths)
    for (const std::vector<Statement> &Segment : Each.Work)
      llvm::for_each(Segment, Visit);
}

/// Subscripts that may wrap are what the model says only within their bounds.
void demandExactSubscripts(Proof &P, ArrayRef<Instances> Statements) {
  for (const Instances &Each : Statements)
    for (const Bound &Limit : Each.Code.Does.Bounds)
      if (!Limit.IsUndefined)
        P.demand(Limit, Each.Domain);
}

/// The loops compute offsets term by term, which the original may not have.
void demandSmallOffsets(Proof &P, ArrayRef<Instances> Statements) {
  for (const Instances &Each : Statements)
    for (const Step &Part : Each.Code.Steps)
      for (const Value &Bound : llvm::make_second_range(Part.Known))
        if (!isAffine(Bound.Amount))
          P.demand({Bound.Amount, {}}, Each.Domain);
}

bool isProduct(ArrayRef<Instances> Statements) {
  auto Works = [](const Instances &Each) { return !Each.Code.Steps.empty(); };
  const Instances *Only = llvm::find_if(Statements, Works);
  return llvm::count_if(Statements, Works) == 1 && Only->Axes.size() == 3;
}

/// A wrong guess is still right where the loops hardly run: 2, 1, 0 also halve.
bool isDegenerate(Proof &P, ArrayRef<Instances> Statements) {
  constexpr int64_t FewSteps = 4;
  return !Statements.empty() &&
         llvm::all_of(Statements, [&](const Instances &Each) {
           return llvm::all_of(Each.Ids, [&](AtomId Id) {
             std::optional<Interval> Range =
                 P.Sets.rangeOf({{atom(Id), Each.Domain}}, P.Admitted);
             return Range && isEmpty(P.Admitted.intersect(P.Sets(
                                 atLeast(Range->High - Range->Low, FewSteps))));
           });
         });
}

std::optional<Decline> finish(Proof &P, Footprints &Memory,
                              ArrayRef<Instances> Statements,
                              Solution &Result) {
  if (isDegenerate(P, Statements))
    return declineAtEntry(P.U, P.Code, Reason::NoLoopNest,
                          "loops do what it does only at the smallest sizes");
  for (auto [Protected, Threat] : Footprints::threatsIn(P.U, P.Code))
    if (!Memory.separate(*Protected, *Threat))
      return P.fail("no store reaches '" + Protected->Spelling + "'");
  if (Result.IsSeparated && !Memory.separateAll())
    return P.fail("its arrays have bounds");
  std::optional<std::vector<Node>> Loops = generate(P, Statements);
  if (!Loops)
    return P.fail("the bounds of its loops do not overflow");
  HONE_TRY(finishGuard(P, Statements));
  Result.Nest = std::move(*Loops);
  Result.IsProduct = Result.IsSeparated && isProduct(Statements);
  Result.Guard = std::move(P.Guard);
  return std::nullopt;
}

class Pipeline {
public:
  Pipeline(Unit &U, const Cycle &Calls, bool PinsAll) : U(U), Calls(Calls) {
    Start.PinsAll = PinsAll;
  }

  OrDecline<Solution> solve() {
    OrDecline<Solution> Sliced = slice(/*IsOpen=*/false);
    // Only an open slice knows that stores to jagged rows miss the bounds.
    std::optional<Decline> WhenClosed = refusalOf(Sliced);
    if (WhenClosed)
      Sliced = slice(/*IsOpen=*/true);
    if (refusalOf(Sliced))
      return *WhenClosed;
    const Slice &Code = *std::get<Solution>(Sliced).Code;
    if (WhenClosed && llvm::none_of(Code.Arrays, std::mem_fn(&Array::RowPitch)))
      return *WhenClosed;
    if (!llvm::any_of(Code.Paths, [&](const Path &Each) {
          return Code.Known.mentions(Each.When, Symbol::Coordinate);
        }))
      return declineAtEntry(U, Code, Reason::DataSteers,
                            "no counter decides when it ends");
    HasSymbols =
        llvm::any_of(llvm::seq<AtomId>(Code.Known.size()), [&](AtomId Id) {
          return Code.Known[Id].Today.has_value();
        });
    if (llvm::none_of(Code.States, std::mem_fn(&State::Coordinate)) &&
        llvm::any_of(Code.Paths,
                     [](const Path &Each) { return Each.Calls.size() > 1; }))
      return solveCover();
    if (WhenClosed)
      return solveChain(/*IsOpen=*/true);
    OrDecline<Solution> InOrder = solveChain(/*IsOpen=*/false);
    HONE_TRY(refusalOf(InOrder));
    OrDecline<Solution> Reordered = solveChain(/*IsOpen=*/true);
    return refusalOf(Reordered) ? std::move(InOrder) : std::move(Reordered);
  }

  /// Whether constants or literals were symbols.
  bool HasSymbols = false;

private:
  OrDecline<Solution> slice(bool IsOpen) {
    Solution Result{.Code = std::make_unique<Slice>(Calls)};
    Result.Code->IsOpen = IsOpen;
    Current.emplace(U, *Result.Code, Start);
    HONE_TRY(Current->slice());
    return Result;
  }

  /// Whether all its work is done on the way down, by statements that can move.
  static bool canReorder(const Unit &U, const Slice &Code) {
    bool HasData = !Code.Carried.empty() ||
                   !Code.Calls.entry().getReturnType()->isVoidType() ||
                   !llvm::all_of(Code.States, std::mem_fn(&State::Coordinate));
    return !HasData && !Footprints::findObstacle(U, Code) &&
           llvm::all_of(Code.Paths, [](const Path &Each) {
             return llvm::all_of(
                 llvm::drop_begin(Each.Work),
                 [](const auto &Segment) { return Segment.empty(); });
           });
  }

  OrDecline<Solution> solveChain(bool IsOpen) {
    OrDecline<Solution> Sliced = slice(IsOpen);
    HONE_TRY(refusalOf(Sliced));
    Solution &Result = std::get<Solution>(Sliced);
    Slice &Code = *Result.Code;
    Decline NoGain =
        declineAtEntry(U, Code, Reason::NoBenefit, "no other order is better");
    if (IsOpen && !canReorder(U, Code))
      return NoGain;
    OrDecline<ChainModel> Guess = guessChain(U, Code);
    HONE_TRY(refusalOf(Guess));
    const ChainModel &Model = std::get<ChainModel>(Guess);
    // What does not move with the counters is carried along like data.
    if (!Model.Passengers.empty()) {
      for (AtomId Each : Model.Passengers)
        Current->Variables.demote(Each);
      Start.Data = Current->Yielded.Data;
      return solveChain(IsOpen);
    }

    Proof P(U, Code);
    OrDecline<Execution> Proved = proveChain(P, Model);
    HONE_TRY(refusalOf(Proved));
    Execution &All = std::get<Execution>(Proved);
    if (IsOpen || !Footprints::threatsIn(U, Code).empty())
      demandExactSubscripts(P, All.Statements);
    demandSmallOffsets(P, All.Statements);
    demandReaders(P, All.Statements);
    HONE_TRY(P.conclude(Model.Samples));
    HONE_TRY(boundChain(P, Model));

    Footprints Memory(P, All.Statements);
    if (IsOpen) {
      std::optional<Order> Better = reorder(P, Memory, All);
      if (!Better || Better->Cost >= Better->CostAsGiven)
        return NoGain;
      Result.IsSeparated = Result.IsReordered = true;
      Result.WantsTiles = Better->WantsTiles;
    }
    // Compilers already turn a tail call into a jump.
    std::vector<Polynomial> Unchanged;
    for (const State &Each : Code.States)
      if (Each.Unwound)
        Unchanged.push_back(atom(*Each.Unwound));
    Result.SavesCalls = llvm::any_of(Code.Paths, [&](const Path &Each) {
      return Each.Calls.size() > 1 ||
             (!Each.Calls.empty() &&
              (!Each.Work.back().empty() || Each.Statics != Unchanged));
    });
    HONE_TRY(finish(P, Memory, All.Statements, Result));
    return Sliced;
  }

  /// A local that sums over a part of the range rounds where the range is cut.
  /// If it does so \p InLoops of the leaf, the leaf is no single point.
  std::optional<Decline> findSubtotal(const Slice &Code, bool InLoops) const {
    std::optional<Decline> Found;
    forEachStatement(Code, [&](const Statement &Work) {
      // The statement's own loop runs over a part that the frame decides.
      if ((InLoops && Work.Loops.empty()) ||
          llvm::none_of(Work.Does.Accesses, [&](const Access &Use) {
            return Code.Known.mentions(Use.When, Symbol::Coordinate);
          }))
        return;
      for (const Step &Each : Work.Steps)
        forEachIn(*Each.Code, [&](const Stmt &S) {
          const auto *Sum = dyn_cast<CompoundAssignOperator>(&S);
          const VarDecl *Into = Sum ? variableNamedBy(Sum->getLHS()) : nullptr;
          if (Into && Into->hasLocalStorage() &&
              Into->getType()->isFloatingType())
            Found = {Reason::TreeSum, U.placeOf(S.getBeginLoc()),
                     "'" + Into->getNameAsString() +
                         "' sums one leaf, so its rounding depends on where "
                         "the recursion cuts"};
        });
    });
    return Found;
  }

  OrDecline<Solution> solveCover() {
    OrDecline<Solution> Sliced = slice(/*IsOpen=*/true);
    HONE_TRY(refusalOf(Sliced));
    Slice &Code = *std::get<Solution>(Sliced).Code;
    if (!Calls.entry().getReturnType()->isVoidType())
      return declineAtEntry(U, Code, Reason::TreeSum,
                            "it combines the results of its calls as a tree");
    if (Calls.Functions.size() > 1)
      return declineAtEntry(U, Code, Reason::NoLoopNest,
                            "several functions divide the range");
    if (!Code.Carried.empty() || !Code.States.empty()) {
      const VarDecl *Odd = Code.States.empty() ? Code.Carried.front()
                                               : Code.States.front().Variable;
      return Decline{Reason::DataSteers, U.placeOf(Odd->getLocation()),
                     "'" + Odd->getNameAsString() +
                         "' does not change by affine steps"};
    }
    HONE_TRY(Footprints::findObstacle(U, Code));
    HONE_TRY(findSubtotal(Code, /*InLoops=*/true));

    std::set<int64_t> Radices{0};
    for (const Path &Each : Code.Paths)
      for (const Call &Made : Each.Calls)
        for (const Polynomial &Passed : Made.Frame)
          for (AtomId Id : Passed.atoms())
            if (Code.Known[Id].Kind == Symbol::Quotient && Radices.size() < 2)
              Radices.insert(*Code.Known[Id].Operands[1].asNumber());
    std::optional<Decline> First;
    for (int64_t Radix : Radices) {
      std::optional<Decline> Refused =
          solveCover(std::get<Solution>(Sliced), Radix);
      if (!Refused)
        return Sliced;
      if (!First || First->Why == Reason::NoLoopNest ||
          Refused->Why == Reason::CallOrder)
        First = Refused;
    }
    return findSubtotal(Code, /*InLoops=*/false).value_or(*First);
  }

  std::optional<Decline> solveCover(Solution &Result, int64_t Radix) {
    Slice &Code = *Result.Code;
    OrDecline<CoverModel> Guess = guessCover(U, Code, Radix);
    HONE_TRY(refusalOf(Guess));
    const CoverModel &Model = std::get<CoverModel>(Guess);
    Proof P(U, Code);
    OrDecline<Execution> Proved = proveCover(P, Model);
    HONE_TRY(refusalOf(Proved));
    Execution &All = std::get<Execution>(Proved);
    demandSmallOffsets(P, All.Statements);
    demandReaders(P, All.Statements);
    HONE_TRY(P.conclude(Model.Samples));

    Footprints Memory(P, All.Statements);
    std::optional<Order> Best = reorder(P, Memory, All);
    if (!Best)
      return P.Sets.isSpent()
                 ? P.fail("")
                 : declineAtEntry(U, Code, Reason::CallOrder,
                                  "no order of loops keeps the order in which "
                                  "it updates an element");
    Result.Kind = Solution::Cover;
    Result.IsSeparated = true;
    Result.WantsTiles = Best->WantsTiles;
    weighLeaves(P, *Best, Result);
    return finish(P, Memory, All.Statements, Result);
  }

  /// Large leaves are already blocked for the cache, and pay for their calls.
  static void weighLeaves(Proof &P, const Order &Best, Solution &Result) {
    Formula IsToday;
    for (AtomId Id : P.Sets.Givens)
      if (P.Known[Id].Today)
        IsToday &= equal(atom(Id), *P.Known[Id].Today);
    Result.SavesCalls = true;
    for (const Path &Each : P.Code.Paths)
      for (const std::vector<Statement> &Segment : Each.Work)
        for (const Statement &Work : Segment) {
          double Size = 1;
          for (const Level &Loop : Work.Loops) {
            std::optional<Interval> Trips = P.Sets.rangeOf(
                {{(atom(Loop.Counter) - Loop.First) * (Loop.Step < 0 ? -1 : 1),
                  P.Sets(Each.When & Work.Inside)}},
                P.Sets(IsToday));
            Size *= Trips && Trips->High.asNumber()
                        ? *Trips->High.asNumber() + 1
                        : HUGE_VAL;
          }
          Result.SavesCalls &= Size <= SmallLeaf;
          Result.IsReordered |=
              !Work.Loops.empty() && !Best.WantsTiles &&
              costOf(P.Known, Work, Work.Loops.back().Counter) > Best.Cost;
        }
  }

  Unit &U;
  const Cycle &Calls;
  Concessions Start;
  std::optional<Slicer> Current;
};

/// The model has one object for all frames.
const CallExpr *findCallOnOtherObject(const Cycle &Calls) {
  if (Calls.Functions.size() > 1)
    return nullptr;
  for (const CallExpr *Each : Calls.callsIn(*Calls.entry().getBody())) {
    const auto *Member =
        dyn_cast<MemberExpr>(Each->getCallee()->IgnoreParenImpCasts());
    if (!Member)
      continue;
    const Expr *Object = Member->getBase()->IgnoreParenImpCasts();
    if (const auto *Star = dyn_cast<UnaryOperator>(Object);
        Star && Star->getOpcode() == UO_Deref)
      Object = Star->getSubExpr()->IgnoreParenImpCasts();
    if (!isa<CXXThisExpr>(Object))
      return Each;
  }
  return nullptr;
}

} // namespace

OrDecline<Solution> solve(Unit &U, const Cycle &Calls) {
  for (const FunctionDecl *Each : Calls.Functions)
    if (!U.ast().hasSameUnqualifiedType(Each->getReturnType(),
                                        Calls.entry().getReturnType()) ||
        !(Each->getReturnType()->isVoidType() ||
          Each->getReturnType()->isScalarType()))
      return Decline{Reason::DataSteers, U.placeOf(Each->getLocation()),
                     "its result is not one number or pointer"};
  if (const CallExpr *Other = findCallOnOtherObject(Calls))
    return Decline{Reason::DataSteers, U.placeOf(Other->getBeginLoc()),
                   "it calls itself on another object than 'this'"};
  Pipeline Symbolic(U, Calls, /*PinsAll=*/false);
  OrDecline<Solution> Result = Symbolic.solve();
  std::optional<Decline> Refused = refusalOf(Result);
  if (!Refused)
    return Result;
  if (std::optional<OrDecline<Solution>> Tabulated = tabulate(U, Calls))
    return std::move(*Tabulated);
  if (Symbolic.HasSymbols &&
      llvm::is_contained({Reason::NoLoopNest, Reason::NotProved}, Refused->Why))
    if (OrDecline<Solution> Pinned =
            Pipeline(U, Calls, /*PinsAll=*/true).solve();
        !refusalOf(Pinned))
      return Pinned;
  return Result;
}

} // namespace hone::recursion
