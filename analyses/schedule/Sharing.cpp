// Chooses the loops that threads share. That a loop is parallel comes from the
// check of the order.

#include "schedule/Costs.h"
#include "schedule/Schedule.h"

using namespace llvm;

namespace hone::schedule {
namespace {

bool holds(const Code &In, function_ref<bool(const Code &)> Test) {
  return any_of(concat<const Code>(In.Body, In.Else), [&](const Code &Each) {
    return Test(Each) || holds(Each, Test);
  });
}

class Sharer {
public:
  Sharer(const AffineNest &Nest, Optimised &Result)
      : Nest(Nest), Result(Result) {}

  void visit(Code &Own) {
    bool IsLoop = Own.Kind == Code::Loop;
    Own.Shared = Own.IsFront ? loadOfFront(Own)
                 : IsLoop    ? loadToShare(Own)
                             : std::nullopt;
    if (Own.Shared) {
      if (!is_contained(Result.Shared, Own.Source))
        Result.Shared.push_back(Own.Source);
      return;
    }
    if (IsLoop)
      Around.push_back(&Own);
    for (Code &Each : concat<Code>(Own.Body, Own.Else))
      visit(Each);
    if (IsLoop)
      Around.pop_back();
  }

private:
  /// Of one statement, within the loops that are Around. \p Usual is the same
  /// for loops of a usual length.
  Load loadOf(const Statement &Work, const Code &Shared, double &Usual) const {
    constexpr double UsualTrips = 1000, TileTrips = 16;
    Load Own{.Cost = operationsOf(Work) + Work.Uses.size(),
             .IsUneven = !Work.Tests.empty(),
             .Calls = Work.Calls};
    Usual = Own.Cost;
    for (int Number : Work.Loops) {
      const Loop &Each = Nest.Loops[Number];
      auto Fixed = find_if(reverse(Around), [&](const Code *Outer) {
        return Outer->Source == Number;
      });
      if (Fixed != Around.rend()) {
        if ((*Fixed)->Role == Code::Tile) {
          Own.Trips.push_back((*Fixed)->Step);
          Usual *= TileTrips;
        }
        continue;
      }
      Polynomial Length = Each.Most - Each.Least + 1;
      Own.IsUneven |=
          Shared.Source != Number && any_of(Length.atoms(), [&](AtomId Id) {
            return Nest.loopOf(Id) != None;
          });
      Own.Trips.push_back(Nest.extremeOf(Length, Nest.loopsTo(Each.Parent), 1));
      Own.Cost /= Each.Divisor;
      Usual *= Each.Trips.value_or(UsualTrips);
    }
    return Own;
  }

  /// A front has about as many tiles as a row has.
  Load loadOfFront(const Code &Own) {
    Around.push_back(&Own);
    Load Work = heaviestIn(Own).first;
    Around.pop_back();
    Work.Pays = Own.When.front();
    return Work;
  }

  std::optional<Load> loadToShare(const Code &Own) const {
    constexpr double MinWork = 40000;
    constexpr int64_t MinTrips = 8;
    auto IsLoop = [](const Code &Each) {
      return Each.Kind == Code::Loop && Each.Role != Code::Unrolled;
    };
    // All threads would fill the one panel.
    auto FillsPanel = [&](const Code &Each) {
      return Each.Kind == Code::Fill &&
             Result.Buffers[Each.Buffers.front()].IsOnHeap;
    };
    if (!Own.IsParallel || Own.Role == Code::Unrolled ||
        Own.Role == Code::Vector || Own.Source == None ||
        (!Around.empty() && !holds(Own, IsLoop)) || holds(Own, FillsPanel) ||
        Nest.Loops[Own.Source].Trips.value_or(MinTrips) < MinTrips ||
        (Own.Role != Code::Tile && any_of(Around, [&](const Code *Outer) {
           // Then it goes through one tile.
           return Outer->Source == Own.Source ||
                  (Outer->Role == Code::Tile &&
                   any_of(Own.Upper, [&](const Bound &Each) {
                     return Each.Value.coefficientOf({Outer->Iterator});
                   }));
         })))
      return std::nullopt;
    auto [Work, Usual] = heaviestIn(Own);
    return Usual >= MinWork || Nest.IsEager ? std::optional(Work)
                                            : std::nullopt;
  }

  /// With its amount for loops of a usual length.
  std::pair<Load, double> heaviestIn(const Code &Own) const {
    Load Heaviest;
    double Most = 0;
    bool Calls = false;
    holds(Own, [&](const Code &Leaf) {
      for (int Number : Leaf.Kind == Code::Run ? ArrayRef(Leaf.Statements)
                                               : ArrayRef<int>()) {
        double Usual = 0;
        Load Its = loadOf(Nest.Statements[Number], Own, Usual);
        Calls |= Its.Calls;
        if (Usual > Most)
          std::tie(Most, Heaviest) = std::pair(Usual, Its);
      }
      return false;
    });
    Heaviest.Calls = Calls;
    return {Heaviest, Most};
  }

  const AffineNest &Nest;
  Optimised &Result;
  std::vector<const Code *> Around;
};

} // namespace

void share(const AffineNest &Nest, Optimised &Result) {
  for (Code &Each : Result.Loops)
    Sharer(Nest, Result).visit(Each);
}

} // namespace hone::schedule
