// Each remedy builds one kind of schedule, if the costs call for it.

#include "schedule/Optimiser.h"

using namespace llvm;

namespace hone::schedule {

/// The direction of \p Loop for all of \p All, where \p Statement is in it.
/// Those outside it take their own loop at its depth or with its bounds, or
/// what isl's scheduler says.
std::optional<Axis> Optimiser::axisFor(const Group &All, int Statement,
                                       int Loop, size_t Depth, bool AsksIsl) {
  Axis Own = Make.axisOf(All, Loop);
  if (Own.size() == All.size())
    return Own;
  for (const Axis &Each : AsksIsl ? bandOf(All, Depth) : ArrayRef<Axis>())
    if (Each.at(Statement).leadOver(Own.at(Statement)))
      return Each;
  size_t Position = find(All.at(Statement), Loop) - All.at(Statement).begin();
  for (const auto &[Number, Loops] : All) {
    auto Twin = find_if(Loops, [&](int Each) {
      return !is_contained(All.at(Statement), Each) &&
             Nest.Loops[Each].Least == Nest.Loops[Loop].Least &&
             Nest.Loops[Each].Most == Nest.Loops[Loop].Most;
    });
    if (AsksIsl || (Twin == Loops.end() && Position >= Loops.size()))
      return std::nullopt;
    Own.merge(Make.axisOf({{Number, Loops}},
                          Position < Loops.size() ? Loops[Position] : *Twin));
  }
  return Own;
}

ArrayRef<Axis> Optimiser::bandOf(const Group &All, size_t Depth) {
  auto [Known, IsNew] = Bands.try_emplace(All);
  if (IsNew)
    Known->second = permutableBandOf(Sets, All, Depth);
  return Known->second;
}

/// Copies, for a strip of columns, each operand that all rows use.
std::vector<Holding>
Optimiser::panelsOf(const Group &Inner, const Lanes &Own, const Costs &Weights,
                    const std::map<int, Constraints> &Shared) {
  const Strip &Rows = Own.Tiles[0], &Columns = Own.Tiles[1];
  std::vector<Holding> Panels;
  for (const auto &[Number, Loops] : Inner)
    for (const Use &Each : Nest.Statements[Number].Uses) {
      auto Along = find_if(Each.Names, [&](int Loop) {
        return Columns.Along.at(Number).coefficientOf(
            {Nest.Loops[Loop].Counter});
      });
      if (Loops.empty() || !Weights.isHot(Number) || Each.Writes ||
          Each.Text == None || Along == Each.Names.end() ||
          any_of(Each.Names, [&](int Loop) {
            return Rows.Along.at(Number).coefficientOf(
                {Nest.Loops[Loop].Counter});
          }))
        continue;
      Holding Panel{.Statement = Number,
                    .Text = Each.Text,
                    .IsOnHeap = true,
                    .IsNeeded = Weights.moveOf(Each, *Along) > Move::Steps};
      for (int Loop : Loops) {
        Polynomial Counter = atom(Nest.Loops[Loop].Counter),
                   Least = Nest.extremeOf(Counter, Nest.loopsTo(Loop), -1);
        if (Each.Names.contains(Loop))
          Panel.Dimensions.push_back(
              {{{Number, Counter}},
               Least,
               Nest.extremeOf(Counter, Nest.loopsTo(Loop), 1) - Least + 1,
               Loop});
      }
      if (Panel.Dimensions.empty())
        continue;
      Panel.Dimensions.push_back(Columns);
      if (Shared.contains(Number))
        for (const Polynomial &Cut : Shared.at(Number))
          if (!Cut.coefficientOf({*Rows.Origin.asAtom()}))
            Panel.Only.push_back(Cut);
      Panels.push_back(std::move(Panel));
    }
  return Panels;
}

Attempt Optimiser::registerTile(const Group &All, const Costs &Weights,
                                size_t Depth) {
  std::optional<Product> Found = Weights.product();
  if (!Found)
    return std::nullopt;
  Attempt Made = tileOf(*Found, All, Weights, Depth, /*AsksIsl=*/false);
  return Made || (Make.axisOf(All, Found->Rows).size() == All.size() &&
                  Make.axisOf(All, Found->Columns).size() == All.size())
             ? Made
             : tileOf(*Found, All, Weights, Depth, /*AsksIsl=*/true);
}

Attempt Optimiser::tileOf(const Product &Sum, const Group &All,
                          const Costs &Weights, size_t Depth, bool AsksIsl) {
  constexpr int64_t MinColumns = 16, MinSteps = 4, MaxAspect = 1024;
  std::optional<Axis> Rows =
                          axisFor(All, Sum.Statement, Sum.Rows, Depth, AsksIsl),
                      Columns = axisFor(All, Sum.Statement, Sum.Columns, Depth,
                                        AsksIsl);
  if (!Rows || !Columns || any_of(Sum.Outer, [&](int Each) {
        return Make.axisOf(All, Each).size() != All.size();
      }))
    return std::nullopt;
  Group InTile = All;
  for (int Each : Sum.Outer)
    InTile = Make.without(InTile, Make.axisOf(All, Each));
  Group Inner = Make.without(Make.without(InTile, *Rows), *Columns);
  Lanes Own{{Make.stripOf(*Rows, sizeOf(Size::Rows), Sum.Rows),
             Make.stripOf(*Columns, sizeOf(Size::Columns), Sum.Columns)},
            /*AreVectors=*/true};
  std::map<int, Constraints> Shared;
  Schedule Order = Make.tile(
      Own.Tiles[0], Make.withinTile(InTile, Inner, Own, Weights, Shared));
  for (int Each : reverse(Sum.Outer))
    Order = Make.loop(Make.axisOf(All, Each), Each, std::move(Order));
  Order.Holds = panelsOf(Inner, Own, Weights, Shared);
  Remedy Made{
      Make.tile(Own.Tiles[1], std::move(Order)),
      {{Change::RegisterTile, {Sum.Rows, Sum.Columns}}},
      {reaches(Sum.Rows, sizeOf(Size::Rows) * (Sum.Outer.empty() ? 2 : 1)),
       reaches(Sum.Columns, MinColumns),
       reaches(Inner.at(Sum.Statement).back(), MinSteps)},
      {Sum.Statement, Sum.Target}};
  // An original that runs along a few long rows is the better prefetched.
  if (Sum.Outer.empty() && Sum.Columns == Weights.innerLoopOf(Sum.Statement))
    Made.Pays.push_back(reaches(Sum.Rows, 0) * MaxAspect -
                        reaches(Sum.Columns, 0));
  return checked(std::move(Made), Depth, Sum.Statement);
}

/// The first loop's iterations side by side, in tiles of \p Kind.
Schedule Optimiser::sideBySide(const Group &All, const Costs &Weights,
                               Size Kind, int Lag) {
  int First = All.begin()->second.front();
  Axis Along = Make.axisOf(All, First);
  Lanes Own{
      {Make.stripOf(Along, sizeOf(Kind), First)}, Kind == Size::Lanes, Lag};
  std::map<int, Constraints> Shared;
  return Make.tile(Own.Tiles[0], Make.withinTile(All, Make.without(All, Along),
                                                 Own, Weights, Shared));
}

std::pair<int, int> Optimiser::elementOf(int Statement) const {
  ArrayRef<Use> Uses = Nest.Statements[Statement].Uses;
  return {Statement, find_if(Uses, std::mem_fn(&Use::Writes)) - Uses.begin()};
}

/// How long a strip of \p All can be, with its variables on the stack.
Polynomial Optimiser::stripFor(const Group &All) {
  constexpr unsigned MaxBytes = 32;
  std::map<int, unsigned> Bytes;
  for (int Number : make_first_range(All))
    for (const Use &Each : Nest.Statements[Number].Uses)
      Bytes[Each.Array] = Nest.Arrays[Each.Array].Bytes;
  return sizeOf(sum_of(make_second_range(Bytes)) > MaxBytes ? Size::Chunk
                : Nest.Threads == Sharing::Reordered        ? Size::Share
                                                            : Size::Strip);
}

/// \p Piece has its former outer loop innermost.
Schedule Optimiser::sunk(const Group &Piece, bool Jams) {
  if (Piece.begin()->second.size() == 1)
    return Make.asWritten(Piece);
  if (Costs Weights(Nest, Piece); Jams && Weights.wantsJam())
    return sideBySide(Piece, Weights, Size::Jam);
  return Make.firstLoop(Piece,
                        [&](const Group &Each) { return sunk(Each, Jams); });
}

/// Lets the loops among \p Pieces take turns, a few iterations at a time, if
/// they read one array. The other statements go in front, unless they use
/// what such a loop writes.
std::optional<Schedule> Optimiser::fused(ArrayRef<Group> Pieces) {
  std::vector<Group> Loops;
  Group Early, Late;
  Axis Along;
  std::set<int> Written;
  std::map<int, size_t> Readers;
  for (const Group &Piece : Pieces) {
    size_t Depth = Piece.begin()->second.size();
    std::set<int> Read;
    for (const auto &[Number, Own] : Piece) {
      ArrayRef<Use> Uses = Nest.Statements[Number].Uses;
      bool IsLate = Depth > 1 || any_of(Uses, [&](const Use &Each) {
                      return Written.contains(Each.Array);
                    });
      for (const Use &Each : IsLate ? Uses : ArrayRef<Use>())
        if (Each.Writes)
          Written.insert(Each.Array);
        else if (Depth > 1 && Each.Moves.contains(Own[0]) &&
                 Each.Moves.at(Own[0]) == Move::Jumps)
          Read.insert(Each.Array);
      if (Depth == 1)
        (IsLate ? Late : Early)[Number] = Own;
    }
    if (Depth == 1)
      continue;
    Along.merge(
        Make.axisOf(Loops.emplace_back(Piece), Piece.begin()->second[0]));
    for (int Each : Read)
      ++Readers[Each];
  }
  if (Loops.size() < 2 ||
      !is_contained(make_second_range(Readers), Loops.size()))
    return std::nullopt;
  Lanes Own{
      {Make.stripOf(Along, sizeOf(Size::Jam), Loops[0].begin()->second[0])}};
  std::vector<Schedule> Turns, Parts;
  for (const Group &Each : Loops) {
    std::map<int, Constraints> Shared;
    Lanes Its = Own;
    Its.Tiles[0].Source = Each.begin()->second[0];
    Turns.push_back(Make.withinTile(Each, Make.without(Each, Along), Its,
                                    Costs(Nest, Each), Shared));
  }
  if (!Early.empty())
    Parts.push_back(Make.asWritten(Early));
  Parts.push_back(Make.tile(Own.Tiles[0], Make.sequence(std::move(Turns))));
  if (!Late.empty())
    Parts.push_back(Make.asWritten(Late));
  return Make.sequence(std::move(Parts));
}

Attempt Optimiser::vectors(const Group &All, const Costs &Weights,
                           size_t Depth) {
  constexpr int64_t MinLanes = 16, MinSteps = 4;
  if (!Weights.wantsVectors())
    return std::nullopt;
  int First = All.begin()->second.front(), Hottest = Weights.hottest();
  Constraints Pays{reaches(First, MinLanes),
                   reaches(Weights.innerLoopOf(Hottest), MinSteps)};
  if (!Weights.jumps())
    return checked({sideBySide(All, Weights, Size::Lanes),
                    {{Change::Vectors, {First}}},
                    Pays,
                    elementOf(Hottest)},
                   Depth, Hottest);
  Group Sunk = All;
  for (std::vector<int> &Loops : make_second_range(Sunk))
    std::ranges::rotate(Loops, Loops.begin() + 1);
  std::vector<Group> Pieces = Make.piecesOf(Sunk);
  auto InStrips = [&](Schedule Order, std::vector<Change> Changes) {
    return checked(
        {Make.tile(Make.stripOf(Make.axisOf(All, First), stripFor(All), First),
                   std::move(Order)),
         std::move(Changes), Pays},
        Depth);
  };
  Change Moved{Change::Interchanged, {First}};
  if (std::optional<Schedule> Order = fused(Pieces))
    if (Attempt Made =
            InStrips(std::move(*Order),
                     {Moved, {Change::Fused, {Weights.innerLoopOf(Hottest)}}}))
      return Made;
  for (bool Jams : {true, false}) {
    std::vector<Schedule> Parts;
    Parts.reserve(Pieces.size());
    for (const Group &Piece : Pieces)
      Parts.push_back(sunk(Piece, Jams));
    if (Attempt Made = InStrips(Make.sequence(std::move(Parts)), {Moved}))
      return Made;
  }
  return std::nullopt;
}

Attempt Optimiser::sums(const Group &All, const Costs &Weights, size_t Depth) {
  constexpr size_t FewStreams = 2;
  constexpr int64_t MinSteps = 16;
  bool Waits = Weights.wantsSums();
  if (!Waits && !Weights.wantsJam())
    return std::nullopt;
  int First = All.begin()->second.front(), Hottest = Weights.hottest();
  Size Kind = Waits && Weights.streams() <= FewStreams && !Weights.sharesRow()
                  ? Size::Sums
                  : Size::Jam;
  for (int Lag : {0, 2})
    if (Attempt Made =
            Lag && (!Waits || All.at(Hottest).size() != 2)
                ? std::nullopt
                : checked({sideBySide(All, Weights, Kind, Lag),
                           {{Lag ? Change::Wavefront : Change::SideBySide,
                             {First}}},
                           {reaches(First, sizeOf(Kind)),
                            reaches(Weights.innerLoopOf(Hottest),
                                    MinSteps * (1 + 2 * Lag))}},
                          Depth, Waits ? None : Hottest))
      return Made;
  return std::nullopt;
}

/// A few steps pass over the rows together, each a little behind the last.
Attempt Optimiser::timeTile(const Group &All, const Costs &Weights,
                            size_t Depth) {
  constexpr int64_t MinRows = 64, MinSteps = 2;
  // Only its innermost loops would be parallel.
  if (Nest.Threads != Sharing::Never || !Weights.wantsTimeTile())
    return std::nullopt;
  ArrayRef<int> Loops = All.at(Weights.hottest());
  Axis Time = Make.axisOf(All, Loops[0]);
  for (const Axis &Front : bandOf(All, Depth)) {
    auto Follows = [&](int Loop) {
      return Front.at(Weights.hottest())
          .coefficientOf({Nest.Loops[Loop].Counter});
    };
    if (!Follows(Loops[1]) || any_of(Loops.drop_front(2), Follows))
      continue;
    Strip Steps = Make.stripOf(Time, sizeOf(Size::Steps), Loops[0]);
    Axis Rows = Front;
    // Counted from the tile, the front stays small however long time runs.
    int64_t Skew = Follows(Loops[0]) * Nest.Loops[Loops[0]].Sign;
    for (Polynomial &Each : make_second_range(Rows))
      Each = Each - Steps.Origin * Skew;
    return checked(
        {Make.tile(Steps,
                   Make.loop(Rows, Loops[1],
                             Make.loop(Time, Loops[0],
                                       Make.asWritten(Make.without(
                                           Make.without(All, Time), Front))))),
         {{Change::TimeTile, {Loops[0], Loops[1]}}},
         {reaches(Loops[0], MinSteps), reaches(Loops[1], MinRows),
          reaches(Loops.back(), MinRows)}},
        Depth, Weights.hottest());
  }
  return std::nullopt;
}

Attempt Optimiser::cacheTile(const Group &All, const Costs &Weights,
                             size_t Depth) {
  constexpr int64_t MinTrips = 256;
  int First = All.begin()->second.front(), Second = Weights.loopToTile();
  if (Second == None || Make.axisOf(All, Second).size() != All.size())
    return std::nullopt;
  Remedy Made{Make.asWritten(All),
              {{Change::CacheTile, {Second}}},
              {reaches(First, MinTrips), reaches(Second, MinTrips)}};
  auto Add = [&](int Loop) {
    Made.Order = Make.tile(
        Make.stripOf(Make.axisOf(All, Loop), sizeOf(Size::Line), Loop),
        std::move(Made.Order));
  };
  Add(Second);
  if (Second == Weights.innerLoopOf(Weights.hottest())) {
    Add(First);
    Made.Changes[0].Loops = {First, Second};
  }
  return checked(std::move(Made), Depth);
}

Attempt Optimiser::strips(const Group &All, const Costs &Weights,
                          size_t Depth) {
  constexpr int64_t MinTrips = 16;
  if (!Weights.wantsStrips())
    return std::nullopt;
  int First = All.begin()->second.front(), Heaviest = None;
  for (int Each : make_first_range(All))
    if (!Weights.isSerial(Each) &&
        (Heaviest == None || Nest.Statements[Each].Operations >
                                 Nest.Statements[Heaviest].Operations))
      Heaviest = Each;
  Axis Along = Make.axisOf(All, First);
  std::vector<std::pair<Group, bool>> Stages;
  for (const Group &Piece : Make.piecesOf(Make.without(All, Along)))
    for (const auto &Each : Piece) {
      bool IsSerial = Each.second.empty()
                          ? Weights.isSerial(Each.first)
                          : any_of(make_first_range(Piece), [&](int Other) {
                              return Weights.isSerial(Other);
                            });
      if (Stages.empty() || Stages.back().second != IsSerial)
        Stages.emplace_back(Group(), IsSerial);
      Stages.back().first.insert(Each);
    }
  std::vector<Schedule> Ranges;
  for (const Constraints &Only : rangesOf(Heaviest, First)) {
    std::vector<Schedule> Parts;
    for (const auto &[Stage, IsSerial] : Stages) {
      Parts.push_back(Make.loop(Along, First, Make.asWritten(Stage)));
      Parts.back().IsVector = !IsSerial;
    }
    Schedule &Range = Ranges.emplace_back(
        Make.tile(Make.stripOf(Along, sizeOf(Size::Chunk), First),
                  Make.sequence(std::move(Parts))));
    for (int Each : Only.empty() ? ArrayRef<int>() : ArrayRef(Range.Statements))
      Range.Only[Each] = Only;
  }
  if (Ranges.empty())
    return std::nullopt;
  return checked({Make.sequence(std::move(Ranges)),
                  {{Change::Strips, {First}}},
                  {reaches(First, MinTrips)}},
                 Depth, Heaviest);
}

/// The parts of \p Loop, in order, within which \p Statement needs no test:
/// one, or two if it skips some iterations, or none if there are more.
Test Optimiser::rangesOf(int Statement, int Loop) const {
  const schedule::Loop &Own = Nest.Loops[Loop];
  Test Ranges{{}};
  for (const Test &Cases : Nest.Statements[Statement].Tests) {
    if (Cases.size() == 1)
      continue;
    auto Early = find_if(Cases, [&](const Constraints &Each) {
      return Each.size() == 1 &&
             Each[0].coefficientOf({Own.Counter}) == -Own.Sign;
    });
    if (Cases.size() > 2 || Early == Cases.end() || Ranges.size() > 1)
      return {};
    Ranges = {*Early, {-Early->front() - 1}};
  }
  return Ranges;
}

Attempt Optimiser::edges(const Group &All, const Costs &Weights, size_t Depth) {
  constexpr int64_t MinTrips = 32;
  if (!Weights.wantsEdges())
    return std::nullopt;
  int First = All.begin()->second.front();
  const Loop &Own = Nest.Loops[First];
  Polynomial From = Own.Least + Own.LowEdge, To = Own.Most - Own.HighEdge;
  if (Own.LowEdge + Own.HighEdge == 0) {
    if (none_of(Sets.dependences(), [&](const Dependence &Each) {
          return Each.Level == Depth && All.contains(Each.From) &&
                 All.contains(Each.To);
        }))
      return std::nullopt;
    From = To = *Weights.pivot();
  }
  Polynomial Counter = atom(Own.Counter);
  std::vector<Schedule> Parts;
  for (const Constraints &Only :
       {Constraints{From - 1 - Counter},
        Constraints{Counter - From, To - Counter},
        Constraints{Counter - From, Counter - To - 1}}) {
    Schedule &Part = Parts.emplace_back(Make.asWritten(All));
    for (int Each : Part.Statements)
      Part.Only[Each] = Only;
    // Clang would test whether a store reaches what all iterations read.
    for (int Number : From == To ? ArrayRef(Part.Statements) : ArrayRef<int>())
      for (const Use &Each : Nest.Statements[Number].Uses)
        if (Each.Text != None && !Each.Writes && !Each.Names.contains(First))
          Part.Holds.push_back({Number, Each.Text});
    Part.IsVector = (From == To) != (Parts.size() == 2);
  }
  if (Own.Sign < 0)
    std::ranges::reverse(Parts);
  return checked({Make.sequence(std::move(Parts)),
                  {{Change::Edges, {First}}},
                  {reaches(First, MinTrips)}},
                 Depth, Weights.hottest());
}

} // namespace hone::schedule
