// Proves that a table needs no marks, in one of two ways.
//
// The recursion reaches every cell, whatever the data. Then the cells may do
// anything that the function may.
//
// Or a cell that it does not reach is harmless: it makes no read that the
// recursion does not make somewhere, and computes with integers in ways that
// cannot trap. Its sums and products wrap. No reached cell uses its value.

#include "hone/analyses/Constructs.h"
#include "recursion/proof/Proof.h"
#include "recursion/table/Cell.h"
#include "recursion/table/Table.h"

namespace hone::recursion {
namespace {

class SweepProver {
public:
  SweepProver(Slicer &Sliced, Proof &P, const Table &Cells,
              const isl::set &Reach)
      : P(P), Sets(P.Sets), Code(P.Code), Known(P.Known), Cells(Cells),
        Does(cellOf(Sliced)), Entry(substitutionOf(Code.Frame, Code.Entry)),
        Callee(Known.scratch(Code.Frame.size())), Reach(Reach) {}

  std::optional<Sweep> prove() {
    Formula Calls = Formula::never(), Within;
    for (const Call &Made : Code.Paths.front().Calls)
      Calls |= atFirstIteration(Made);
    Sweep Result{Known.substitute(Calls, Entry)};
    if (llvm::any_of(Result.When.tests(), [&](const Polynomial &Each) {
          return !Known.isFixed(Each) || Known.magnitudeOf(Each) >= 0x1p62;
        }))
      return std::nullopt;
    for (const Table::Axis &Each : Cells.Axes)
      Within &= atLeast(atom(Each.Coordinate), Each.Values.Low) &
                atLeast(Each.Values.High, atom(Each.Coordinate));
    Box = P.Admitted.intersect(Sets(Within & Result.When)).coalesce();
    if (!isWithin(Box, Reach))
      return std::nullopt;

    // The entry must be the last cell, so that its value is kept.
    Formula IsLast;
    for (const Table::Axis &Each : Cells.Axes)
      IsLast &= equal(Entry[Each.Coordinate],
                      Each.EndsLow ? Each.Values.High : Each.Values.Low);
    if (!isWithin(Box, Sets(IsLast)))
      return std::nullopt;

    findCertainCalls();
    const isl::set &Reached = reachedIn(0);
    Result.WastesNothing =
        !Cells.IsChecked && isWithin(Box.intersect(Sets(Calls)), Reached);
    if (Result.WastesNothing && isWithin(Box, Reached)) {
      addSteering(Cells.Marking, Result);
      for (const Cell::Branch &Each : Does.Branches)
        if (Code.Calls.callsIn(*Each.Source->getCond()).empty())
          addHelpers(*Each.Source->getCond(), Result);
    } else {
      addHelpers(*Code.Calls.entry().getBody(), Result);
      if (!isHarmless())
        return std::nullopt;
      Result.Wrapped.assign(Does.Unbounded.begin(), Does.Unbounded.end());
    }
    findSettled(P, Cells, Does, Box, Result);
    return Result;
  }

private:
  static bool isWithin(const isl::set &Part, const isl::set &Whole) {
    return isEmpty(Part.subtract(Whole));
  }

  void addHelpers(const clang::Stmt &Whole, Sweep &To) const {
    forEachIn(Whole, [&](const clang::Stmt &S) {
      const auto *Made = dyn_cast<clang::CallExpr>(&S);
      const clang::FunctionDecl *Helper =
          Made && Made->getDirectCallee()
              ? Made->getDirectCallee()->getDefinition()
              : nullptr;
      if (Helper && Helper->getBody() && !Code.Calls.calleeOf(S) &&
          P.U.isUserCode(Helper->getLocation()) && To.Helpers.insert(Helper))
        addHelpers(*Helper->getBody(), To);
    });
  }

  /// The helpers that decide which calls are made.
  void addSteering(const Demand &Part, Sweep &To) const {
    if (Part.Code)
      addHelpers(*Part.Code, To);
    for (const Demand &Each : llvm::concat<const Demand>(Part.Body, Part.Else))
      addSteering(Each, To);
  }

  /// The condition of \p Made without counters. Any would be sound, since it
  /// only chooses the entries for which the rest is proved.
  Formula atFirstIteration(const Call &Made) {
    Formula When = Made.When;
    for (const Level &Each : llvm::reverse(Made.Loops))
      When = Known.substitute(When, {{Each.Counter, Each.First}});
    return When;
  }

  /// Pairs of a frame and a Callee that it calls whatever the data. Both
  /// branches of a test on data may make the same call.
  void findCertainCalls() {
    std::map<std::vector<Polynomial>, Formula> ByFrame;
    for (const Call &Made : Code.Paths.front().Calls)
      if (Does.Calls.contains(Made.Source) && Made.isExact())
        ByFrame.try_emplace(Made.Frame, Formula::never()).first->second |=
            Does.Calls[Made.Source];
    for (const auto &[Frame, When] : ByFrame) {
      std::vector<AtomId> Control;
      llvm::copy_if(Known.leavesOf(When), std::back_inserter(Control),
                    [&](AtomId Id) { return Known[Id].Kind != Symbol::Data; });
      Certain.push_back(Sets(allEqual(atoms(Callee), Frame))
                            .subtract(Sets.project(Sets(!When), Control)));
    }
  }

  isl::set calledFrom(const isl::set &Callers) {
    isl::set All = Sets.nothing();
    for (const isl::set &Each : Certain)
      All = All.unite(Sets.project(Each.intersect(Callers), Callee));
    return Sets
        .project(
            All.intersect(Sets(allEqual(atoms(Callee), atoms(Code.Frame)))),
            Code.Frame)
        .coalesce();
  }

  /// Cells that the recursion reaches whatever the data, among those whose
  /// coordinates in the mask \p Pinned are the entry's. Each is the entry or
  /// has a caller in the set. Callers come later in a finite order, so they
  /// lead to the entry.
  const isl::set &reachedIn(unsigned Pinned) {
    constexpr unsigned MaxRounds = 3;
    auto [Found, IsNew] = Slices.try_emplace(Pinned);
    if (!IsNew)
      return Found->second;
    isl::set First = Sets(allEqual(atoms(Code.Frame), Code.Entry)), Hoped = Box;
    for (const auto &[Id, Start] : pinning(Pinned))
      Hoped = Hoped.intersect(Sets(equal(atom(Id), Start)));
    for (unsigned Round = 0; Round < MaxRounds; ++Round) {
      isl::set Called = calledFrom(Hoped).unite(First);
      if (isWithin(Hoped, Called))
        return Found->second = Hoped;
      Hoped = Hoped.intersect(Called).coalesce();
    }
    return Found->second = Box.intersect(First);
  }

  Substitution pinning(unsigned Mask) {
    Substitution Result;
    for (auto [Index, Id] : llvm::enumerate(Code.Frame))
      if (Mask >> Index & 1)
        Result[Id] = Entry[Id];
    return Result;
  }

  /// Whether each cell that makes \p Use has a reached twin that makes it too,
  /// at the same address. A twin has the entry's coordinates in \p Pinned.
  bool isMadeAnyway(const Cell::Read &Use, unsigned Pinned) {
    Substitution ToTwin = pinning(Pinned);
    auto Moves = [Pins = ToTwin](const std::set<AtomId> &Address) {
      return llvm::any_of(Address,
                          [&](AtomId Id) { return Pins.contains(Id); });
    };
    if (Moves(Use.Address))
      return false;
    std::vector<AtomId> Shared;
    llvm::copy_if(Code.Frame, std::back_inserter(Shared),
                  [&](AtomId Id) { return !ToTwin.contains(Id); });
    // The twin sees other data, except what it loads from the same place.
    for (AtomId Id : Known.leavesOf(Use.When))
      if (Pinned && Known[Id].Kind == Symbol::Data &&
          (!Does.Loaded.contains(Id) || Moves(Does.Loaded[Id])))
        ToTwin[Id] = atom(Known.scratch(1)[0]);
    return isWithin(Box.intersect(Sets(Use.When)),
                    Sets.project(reachedIn(Pinned), Shared)
                        .intersect(Sets(Known.substitute(Use.When, ToTwin))));
  }

  bool fits(const Bound &Limit) {
    IntegerType Type = Limit.Type;
    Type.Bits = std::min(Type.Bits, 58U);
    hone_range Values = hone_type(Type.code());
    return isWithin(Box.intersect(Sets(Limit.When)),
                    Sets(atLeast(Limit.Amount, Values.lo_) &
                         atLeast(Values.hi_, Limit.Amount)));
  }

  bool isHarmless() {
    auto IsArgument = [&](const Table::Axis &Each) {
      return fits({atom(Each.Coordinate),
                   *integerTypeOf(Each.Parameter->getType(),
                                  Each.Parameter->getASTContext())});
    };
    auto IsRead = [&](const Cell::Read &Use) {
      return llvm::any_of(
          llvm::seq(1U << Code.Frame.size()),
          [&](unsigned Mask) { return isMadeAnyway(Use, Mask); });
    };
    return Does.IsPlain && isEmpty(Box.intersect(Sets(Does.FallsOff))) &&
           llvm::all_of(Cells.Axes, IsArgument) &&
           llvm::all_of(Does.Bounds,
                        [&](const Bound &Each) { return fits(Each); }) &&
           llvm::all_of(Does.Reads, IsRead);
  }

  Proof &P;
  Solver &Sets;
  Slice &Code;
  Symbols &Known;
  const Table &Cells;
  Cell Does;
  Substitution Entry;
  std::vector<AtomId> Callee;
  isl::set Reach, Box;
  std::vector<isl::set> Certain;
  std::map<unsigned, isl::set> Slices;
};

} // namespace

std::optional<Sweep> sweepOf(Slicer &Sliced, Proof &P, const Table &Cells,
                             const isl::set &Reach) {
  return SweepProver(Sliced, P, Cells, Reach).prove();
}

} // namespace hone::recursion
