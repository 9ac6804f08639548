// Tiles that run by antidiagonals, so that threads can share them.

#include "schedule/Optimiser.h"

using namespace llvm;

namespace hone::schedule {

bool Optimiser::carries(int Loop) {
  size_t Level = Nest.loopsTo(Loop).size() - 1;
  return any_of(Sets.dependences(), [&](const Dependence &Each) {
    return Each.Level == Level && !Nest.Arrays[Each.Array].IsErrno &&
           is_contained(Nest.Statements[Each.From].Loops, Loop) &&
           is_contained(Nest.Statements[Each.To].Loops, Loop);
  });
}

/// For threads, where neither of the outer two loops is parallel. It must
/// keep what \p Serial gains.
Attempt Optimiser::fronts(const Group &All, const Attempt &Serial) {
  constexpr int64_t MaxAspect = 64, MinRows = 64, MinLagged = 48;
  constexpr int Lag = 2;
  Costs Weights(Nest, All);
  int Hottest = Weights.hottest();
  ArrayRef<int> Loops = All.at(Hottest);
  auto Does = [&](Change::ChangeKind Kind) {
    return Serial && Serial->Changes.size() == 1 &&
           Serial->Changes[0].Kind == Kind;
  };
  if (Loops.size() < 2 || !Weights.fillsGrid() ||
      (Serial && !Does(Change::Wavefront) && !Does(Change::CacheTile)) ||
      !carries(Loops[0]) || !carries(Loops[1]))
    return std::nullopt;
  bool IsFlat = Loops.size() == 2, Lags = Does(Change::Wavefront);
  // Rows that only a pivot ties are faster in vectors.
  if (Group Row{{Hottest, {Loops[1]}}};
      IsFlat && !Serial && Costs(Nest, Row).pivot())
    return std::nullopt;
  int64_t MinColumns = IsFlat ? 1024 : MinRows;
  if (Nest.Loops[Loops[0]].Trips.value_or(MinRows) < MinRows ||
      Nest.Loops[Loops[1]].Trips.value_or(MinColumns) < MinColumns)
    return std::nullopt;
  auto Tiled = [&](int Skew, Shapes::Filler Inside) {
    return Make.fronts(All, Loops[1], Skew,
                       sizeOf(IsFlat ? Size::Line : Size::Front),
                       sizeOf(IsFlat ? Size::Share : Size::Front), Inside);
  };
  auto AsWritten = [&](const Group &Each) { return Make.asWritten(Each); };
  auto Lagged = [&](const Group &Each) {
    return Each.begin()->second.empty()
               ? Make.asWritten(Each)
               : sideBySide(Each, Costs(Nest, Each), Size::Jam, Lag);
  };
  auto Try = [&](Schedule Order, std::optional<int> LaggedLoop) {
    Remedy Made{std::move(Order),
                {{Change::Fronts, {Loops[0], Loops[1]}}},
                // Each front looks at all rows of tiles.
                {reaches(Loops[1], 0) * MaxAspect - reaches(Loops[0], 0),
                 reaches(Loops[1], !LaggedLoop ? MinColumns
                                   : IsFlat    ? MinLagged
                                               : MinLagged / 3)}};
    if (LaggedLoop)
      Made.Changes.push_back({Change::Wavefront, {*LaggedLoop}});
    Made.Order.When = {reaches(Loops[0], MinRows),
                       reaches(Loops[1], MinColumns)};
    return checked(std::move(Made), 0);
  };
  // With a skew as long as their lag, all lanes leave a tile together.
  for (int Skew = Lags ? Lag : 0; Skew <= Lag; ++Skew) {
    std::optional<Schedule> Plain = Tiled(Skew, AsWritten);
    if (!Plain || !preserves(Sets, *Plain).Holds)
      continue;
    if (Lags)
      return Try(*Tiled(Skew, Lagged), Loops[0]);
    Group Inner = Make.without(All, Make.axisOf(All, Loops[0]));
    if (Loops.size() == 3 && Make.piecesOf(Inner).size() == 1 &&
        Costs(Nest, Inner).wantsSums())
      if (Attempt Made = Try(*Tiled(Skew,
                                    [&](const Group &Each) {
                                      return Make.firstLoop(Each, Lagged);
                                    }),
                             Loops[1]))
        return Made;
    return Try(std::move(*Plain), std::nullopt);
  }
  return std::nullopt;
}

} // namespace hone::schedule
