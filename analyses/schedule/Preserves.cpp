// The one check of an order. Whatever chose that order is not trusted.
//
// Statements are copied whole. So if each pair of accesses to one element, of
// which one writes, keeps its order, every read sees the bits that it saw.

#include "schedule/Schedule.h"

using namespace llvm;

namespace hone::schedule {
namespace {

class Checker {
public:
  explicit Checker(Instances &Sets) : Sets(Sets) {}

  /// \p Pairs are those of \p D that nothing above \p N has put in order.
  bool keeps(const Schedule &N, const Dependence &D, const isl::set &Pairs) {
    if (isEmpty(Pairs))
      return true;
    switch (N.Kind) {
    case Schedule::Loop:
    case Schedule::Tile: {
      Polynomial From = N.Along.at(D.From), To = Sets.primed(N.Along.at(D.To));
      if (!isEmpty(Pairs.intersect(Sets.notNegative(From - To - 1))))
        return false;
      // If neither axis goes back, a pair on one antidiagonal is in one tile.
      if (const Axis &Across = N.Children[0].Along;
          N.IsFront &&
          !isEmpty(Pairs.intersect(Sets.notNegative(
              Across.at(D.From) - Sets.primed(Across.at(D.To)) - 1))))
        return false;
      if (Sets.Nest.Threads != Sharing::Never &&
          !Sets.Nest.Arrays[D.Array].IsErrno && !Serial.contains(N.Iterator) &&
          !isEmpty(
              N.Kind == Schedule::Tile
                  ? Pairs.intersect(within(N, From)).subtract(within(N, To))
                  : Pairs.intersect(Sets.notNegative(To - From - 1))))
        Serial.insert(N.Iterator);
      if (N.Kind == Schedule::Tile)
        return keeps(N.Children[0], D,
                     Pairs.intersect(within(N, From)).intersect(within(N, To)));
      if (!Carriers.contains(N.Iterator) &&
          !isEmpty(Pairs.intersect(Sets.notNegative(To - From - 1))))
        Carriers.insert(N.Iterator);
      return keeps(N.Children[0], D, Pairs.intersect(Sets.equal(From, To)));
    }
    case Schedule::Bind:
      return keeps(N.Children[0], D, Pairs.intersect(Sets.where(N.When)));
    case Schedule::Branch:
      return keeps(N.Children[0], D, Pairs) && keeps(N.Children[1], D, Pairs);
    case Schedule::Sequence:
      for (auto [Number, First] : enumerate(N.Children))
        for (const Schedule &Second :
             ArrayRef(N.Children).take_front(Number + 1)) {
          if (!First.has(D.From) || !Second.has(D.To))
            continue;
          isl::set Own = Pairs.intersect(takenBy(First, D.From))
                             .intersect(Sets.primed(takenBy(Second, D.To)));
          if (&First == &Second ? !keeps(First, D, Own) : !isEmpty(Own))
            return false;
        }
      return true;
    case Schedule::Run:
      return find(N.Statements, D.From) < find(N.Statements, D.To);
    }
    return false;
  }

  /// Whether each instance of \p Statement comes to just one run below \p N.
  bool runsOnce(const Schedule &N, int Statement) {
    if (N.Kind == Schedule::Run)
      return count(N.Statements, Statement) == 1;
    isl::set Left = Sets.everything();
    for (const Schedule &Child : N.Children) {
      if (N.Kind == Schedule::Sequence && !Child.has(Statement))
        continue;
      if (!Child.has(Statement) || !runsOnce(Child, Statement))
        return false;
      if (N.Kind != Schedule::Sequence)
        continue;
      isl::set Own = takenBy(Child, Statement);
      if (!Own.is_subset(Left).is_true())
        return false;
      Left = Left.subtract(Own);
    }
    return N.Kind != Schedule::Sequence || isEmpty(Left);
  }

  std::set<AtomId> Carriers, Serial;

private:
  isl::set within(const Schedule &Tile, const Polynomial &Value) {
    Polynomial Offset = Value - atom(Tile.Iterator);
    return Sets.where(Constraints{Offset, Tile.Extent - 1 - Offset});
  }

  isl::set takenBy(const Schedule &Child, int Statement) {
    auto Own = Child.Only.find(Statement);
    return Own == Child.Only.end() ? Sets.everything()
                                   : Sets.where(Own->second);
  }

  Instances &Sets;
};

} // namespace

Verdict preserves(Instances &Sets, const Schedule &Order, size_t Depth) {
  Checker Check(Sets);
  for (int Each : Order.Statements)
    if (!Check.runsOnce(Order, Each))
      return {false};
  for (const Dependence &Each : Sets.dependences())
    if (Each.Level >= Depth && Order.has(Each.From) && Order.has(Each.To) &&
        !Check.keeps(Order, Each, Each.Pairs))
      return {false, &Each};
  return {true, nullptr, std::move(Check.Carriers), std::move(Check.Serial)};
}

} // namespace hone::schedule
