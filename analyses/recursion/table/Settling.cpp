// Finds what a sweep need not test in the rest of a row.
//
// A test settles if, once it has some outcome in a row, it keeps that. After a
// cell in which all such tests have that outcome, a loop without them does the
// rest, and compilers can vectorise it.

#include "recursion/proof/Proof.h"
#include "recursion/table/Cell.h"

using namespace clang;

namespace hone::recursion {
namespace {

class Settler {
public:
  Settler(Proof &P, const Table &Cells, const Cell &Does, const isl::set &Box)
      : Sets(P.Sets), Code(P.Code), Known(P.Known), Does(Does), Box(Box),
        Columns(Cells.Axes.back()), Column(atom(Columns.Coordinate)) {}

  void settle(Sweep &Result) {
    for (const Cell::Branch &Each : Does.Branches) {
      // A test that some settled cell skips has shown no outcome there.
      if (!Each.Source->getLParenLoc().isFileID() ||
          !Each.Source->getRParenLoc().isFileID() || !isCertain(Each.When) ||
          !llvm::all_of(Known.leavesOf(Each.Test), [&](AtomId Id) {
            return Known[Id].Kind != Symbol::Data || isSameInRow(Id);
          }))
        continue;
      bool Holds = lasts(Settled & Each.Test);
      if (Holds == lasts(Settled & !Each.Test))
        continue;
      Settled &= Holds ? Each.Test : !Each.Test;
      Result.Settles.emplace_back(Each.Source, Holds);
    }
    // A call may repeat one that is certain, as in the branches of MAX.
    std::set<Slide> Certain;
    for (const Call &Made : Code.Paths.front().Calls) {
      if (Made.isExact())
        continue;
      std::optional<Slide> Own = slideOf(Made);
      if (Own && Does.Calls.contains(Made.Source) &&
          isCertain(Does.Calls.lookup(Made.Source)))
        Certain.insert(*Own);
      if (!Own || !Certain.contains(*Own))
        return Result.Slides.clear();
      Result.Slides.push_back(&columnOf(Made));
    }
  }

private:
  /// The row of a callee, and the datum by which its column differs.
  using Slide = std::pair<Polynomial, AtomId>;

  bool isSameInRow(AtomId Datum) const {
    auto Address = Does.Loaded.find(Datum);
    return Does.IsPlain && Address != Does.Loaded.end() &&
           !Address->second.contains(Columns.Coordinate);
  }

  bool isCertain(const Formula &When) {
    return isEmpty(Box.intersect(Sets(Settled)).subtract(Sets(When)));
  }

  /// Whether \p State passes from each cell to the next, and is no base case.
  bool lasts(const Formula &State) {
    Polynomial Next = Column + (Columns.EndsLow ? 1 : -1);
    Formula InRow =
        atLeast(Next, Columns.Values.Low) & atLeast(Columns.Values.High, Next);
    isl::set Where = Box.intersect(Sets(State));
    return isEmpty(Where.intersect(Sets(InRow))
                       .subtract(Sets(Known.substitute(
                           State, {{Columns.Coordinate, Next}})))) &&
           llvm::any_of(Does.Calls, [&](const auto &Each) {
             return Where.intersect(Sets(Each.second)).is_empty().is_false();
           });
  }

  /// Data only ever takes something off a parameter.
  const BinaryOperator &columnOf(const Call &Made) const {
    return *cast<BinaryOperator>(
        Made.Source->getArg(Columns.Parameter->getFunctionScopeIndex())
            ->IgnoreParenImpCasts());
  }

  /// Nothing unless it is the same throughout a row. Then, where one cell finds
  /// its callee in the table and not to its right, so do the later ones.
  std::optional<Slide> slideOf(const Call &Made) const {
    const Polynomial &Row = Made.Frame[Code.Frame[0] == Columns.Coordinate];
    if (!Columns.EndsLow || !Row.isExact() ||
        Known.leavesOf(Row).contains(Columns.Coordinate))
      return std::nullopt;
    const BinaryOperator &Difference = columnOf(Made);
    std::optional<AtomId> Datum =
        Does.Values.lookup(Difference.getRHS()).Amount.asAtom();
    if (!Datum || !isSameInRow(*Datum) ||
        !Columns.Parameter->getASTContext().hasSameUnqualifiedType(
            Difference.getType(), Columns.Parameter->getType()))
      return std::nullopt;
    return Slide(Row, *Datum);
  }

  Solver &Sets;
  Slice &Code;
  Symbols &Known;
  const Cell &Does;
  const isl::set &Box;
  const Table::Axis &Columns;
  Polynomial Column;
  Formula Settled;
};

} // namespace

void findSettled(Proof &P, const Table &Cells, const Cell &Does,
                 const isl::set &Box, Sweep &Result) {
  if (Cells.Axes.size() == 2)
    Settler(P, Cells, Does, Box).settle(Result);
}

} // namespace hone::recursion
