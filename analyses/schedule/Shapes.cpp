#include "schedule/Shapes.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hone::schedule {

static Schedule around(Schedule Made, Schedule Inside) {
  Made.Statements = Inside.Statements;
  Made.Children.push_back(std::move(Inside));
  return Made;
}

/// Of two that differ by a number, only the stronger stays.
static void addConstraint(Constraints &All, const Polynomial &New) {
  for (Polynomial &Each : All)
    if (std::optional<int64_t> Lead = Each.leadOver(New)) {
      Each = *Lead > 0 ? New : Each;
      return;
    }
  All.push_back(New);
}

Axis Shapes::axisOf(const Group &All, int Loop) const {
  Axis Along;
  for (const auto &[Number, Loops] : All)
    if (is_contained(Loops, Loop))
      Along[Number] = atom(Nest.Loops[Loop].Counter) * Nest.Loops[Loop].Sign;
  return Along;
}

Group Shapes::without(Group All, const Axis &Along) const {
  for (auto &[Number, Loops] : All)
    for (int Each : reverse(Loops))
      if (Along.at(Number).coefficientOf({Nest.Loops[Each].Counter}) != 0) {
        erase(Loops, int(Each));
        break;
      }
  return All;
}

Strip Shapes::stripOf(Axis Along, const Polynomial &Extent, int Source) {
  return {std::move(Along), atom(Sets.newAtom()), Extent, Source};
}

Schedule Shapes::sequence(std::vector<Schedule> Parts) {
  if (Parts.size() == 1 && Parts[0].Only.empty())
    return std::move(Parts[0]);
  std::set<int> Statements;
  for (const Schedule &Each : Parts)
    Statements.insert(Each.Statements.begin(), Each.Statements.end());
  return {.Kind = Schedule::Sequence,
          .Statements = {Statements.begin(), Statements.end()},
          .Children = std::move(Parts)};
}

Schedule Shapes::tile(const Strip &Own, Schedule Inside) {
  return around({.Kind = Schedule::Tile,
                 .Along = Own.Along,
                 .Iterator = *Own.Origin.asAtom(),
                 .Extent = Own.Extent,
                 .Source = Own.Source},
                std::move(Inside));
}

Schedule Shapes::loop(const Axis &Along, int Source, Schedule Inside) {
  bool IsInnermost = Inside.Kind == Schedule::Run ||
                     (Inside.Kind == Schedule::Sequence &&
                      all_of(Inside.Children, [](const Schedule &Each) {
                        return Each.Kind == Schedule::Run;
                      }));
  Schedule Made = around({.Kind = Schedule::Loop,
                          .Along = Along,
                          .Iterator = Sets.newAtom(),
                          .Source = Source,
                          .IsVector = IsInnermost},
                         std::move(Inside));
  // A compiler would store a sum in every iteration.
  for (int Number : IsInnermost ? ArrayRef(Made.Statements) : ArrayRef<int>())
    for (const Use &Each : Nest.Statements[Number].Uses)
      if (Each.Text != None && Each.Writes &&
          none_of(Each.Names, [&](int Loop) {
            return Along.at(Number).coefficientOf({Nest.Loops[Loop].Counter});
          }))
        Made.Holds.push_back({Number, Each.Text});
  return Made;
}

std::vector<Group> Shapes::piecesOf(const Group &All) const {
  std::vector<Group> Pieces;
  for (const auto &[Number, Loops] : All) {
    auto Continues = [&](const Group &Last) {
      const auto &[Other, Theirs] = *Last.begin();
      const Statement &A = Nest.Statements[Number], &B = Nest.Statements[Other];
      return Loops.empty()
                 ? Theirs.empty() && A.Loops == B.Loops && A.Tests == B.Tests
                 : !Theirs.empty() && Theirs[0] == Loops[0];
    };
    if (Pieces.empty() || !Continues(Pieces.back()))
      Pieces.emplace_back();
    Pieces.back()[Number] = Loops;
  }
  return Pieces;
}

Schedule Shapes::firstLoop(const Group &All, Filler Inside) {
  int First = All.begin()->second.front();
  Axis Along = axisOf(All, First);
  std::vector<Schedule> Parts;
  for (const Group &Each : piecesOf(without(All, Along)))
    Parts.push_back(Inside(Each));
  return loop(Along, First, sequence(std::move(Parts)));
}

Schedule Shapes::asWritten(const Group &All) {
  std::vector<Schedule> Parts;
  for (const Group &Piece : piecesOf(All))
    Parts.push_back(
        Piece.begin()->second.empty()
            ? Schedule{.Statements = {make_first_range(Piece).begin(),
                                      make_first_range(Piece).end()}}
            : firstLoop(Piece,
                        [&](const Group &Each) { return asWritten(Each); }));
  return sequence(std::move(Parts));
}

// GCC and Clang keep a tile in registers only if they vectorise the loop over
// its columns, with the rows unrolled inside.
Schedule Shapes::points(const Group &Run, const Lanes &Own, bool IsWhole,
                        bool IsKernel) {
  Schedule Made = asWritten(Run);
  auto Order = to_vector(make_pointer_range(Own.Tiles));
  if (!IsKernel || !IsWhole)
    std::ranges::reverse(Order);
  for (const Strip *Each : Order) {
    Made = loop(Each->Along, Each->Source, std::move(Made));
    Made.IsVector = Own.AreVectors && Each == &Own.Tiles.back();
    if (IsWhole && !(Own.IsRagged && Made.IsVector))
      std::tie(Made.Origin, Made.Extent) =
          std::pair(Each->Origin, Each->Extent);
  }
  return Made;
}

/// What stays in place while the loops of \p Piece run goes into a local array,
/// which a compiler knows that no store reaches.
void Shapes::addHoldings(Schedule &Made, const Group &Piece,
                         const Lanes &Own) const {
  std::vector<Holding> Reads;
  bool Stores = false;
  for (const auto &[Number, Loops] : Piece)
    for (const Use &Each : Nest.Statements[Number].Uses) {
      bool Stays = Each.Text != None && none_of(Loops, [&](int Loop) {
                     return Each.Names.contains(Loop);
                   });
      Stores |= Each.Writes && !Stays && Nest.Arrays[Each.Array].Home == None;
      if (!Stays)
        continue;
      Holding Wanted{Number, Each.Text};
      for (const Strip &Tile : Own.Tiles)
        if (any_of(Each.Names, [&](int Loop) {
              return Tile.Along.at(Number).coefficientOf(
                  {Nest.Loops[Loop].Counter});
            }))
          Wanted.Dimensions.push_back(Tile);
      (Each.Writes ? Made.Holds : Reads).push_back(std::move(Wanted));
    }
  if (Stores)
    append_range(Made.Holds, Reads);
}

Polynomial Shapes::timeOf(int Statement, int Loop, const Lanes &Own) const {
  const Strip &Tile = Own.Tiles.front();
  return atom(Nest.Loops[Loop].Counter) * Nest.Loops[Loop].Sign +
         (Tile.Along.at(Statement) - Tile.Origin) * Own.Lag;
}

Schedule Shapes::jammedLoop(const Group &Piece, const Lanes &Own,
                            bool IsWhole) {
  Schedule Made = firstLoop(Piece, [&](const Group &Each) {
    if (!Each.begin()->second.empty())
      return jammedLoop(Each, Own, IsWhole);
    return points(Each, Own, IsWhole, /*IsKernel=*/true);
  });
  for (auto &[Number, Time] : Made.Along)
    Time = timeOf(Number, Made.Source, Own);
  Made.IsVector = !Own.AreVectors && IsWhole &&
                  all_of(make_second_range(Piece),
                         [](ArrayRef<int> Loops) { return Loops.size() == 1; });
  return Made;
}

Schedule Shapes::jammed(const Group &Inner, const Lanes &Own, bool IsWhole) {
  std::vector<Schedule> Parts;
  for (const Group &Piece : piecesOf(Inner)) {
    if (!Piece.begin()->second.empty()) {
      Parts.push_back(jammedLoop(Piece, Own, IsWhole));
      if (IsWhole)
        addHoldings(Parts.back(), Piece, Own);
      continue;
    }
    Parts.push_back(points(Piece, Own, IsWhole, /*IsKernel=*/false));
  }
  return sequence(std::move(Parts));
}

Constraints Shapes::constraintsOn(int Number) const {
  const Statement &Own = Nest.Statements[Number];
  Constraints All;
  for (int Each : Own.Loops)
    append_range(All, Sets.boundsOf(Each));
  for (const Test &Each : Own.Tests)
    if (Each.size() == 1)
      append_range(All, Each[0]);
  for (const Strip &Each : Around)
    All.push_back(Each.Origin + Each.Extent - 1 - Each.Along.at(Number));
  return All;
}

/// The least that \p Margin is in any lane of a whole tile.
Polynomial Shapes::inWorstLane(Polynomial Margin, int Statement,
                               const Lanes &Own) const {
  for (const Strip &Tile : Own.Tiles)
    for (const Loop &Each : Nest.Loops) {
      const Polynomial &Along = Tile.Along.at(Statement);
      int64_t Factor = Margin.coefficientOf({Each.Counter}) * Each.Sign;
      if (Along.leadOver(atom(Each.Counter) * Each.Sign))
        Margin = Margin + (Tile.Origin - Along +
                           (Factor < 0 ? Tile.Extent - 1 : Polynomial())) *
                              Factor;
    }
  return Margin;
}

/// Bounds on the time of \p Loop, for which its counter stands, within which no
/// lane is idle. There are none unless the loop's own depend on the lane.
Constraints Shapes::cutsOf(int Statement, int Loop, const Lanes &Own) {
  const schedule::Loop &Inner = Nest.Loops[Loop];
  Polynomial Counter = atom(Inner.Counter),
             Lag = timeOf(Statement, Loop, Own) - Counter * Inner.Sign;
  Constraints Cuts;
  for (int Each : Nest.Statements[Statement].Loops)
    for (const Polynomial &Margin : Sets.boundsOf(Each)) {
      int64_t Factor = Margin.coefficientOf({Inner.Counter}) * Inner.Sign;
      Polynomial InTime =
          Margin + (Counter - Lag - Counter * Inner.Sign) * Factor;
      if (Polynomial Worst = inWorstLane(InTime, Statement, Own);
          std::abs(Factor) == 1 && Worst != InTime)
        addConstraint(Cuts, Worst);
    }
  // In a factorisation, the loop also stays in front of the other tile.
  for (const Strip &Tile :
       Cuts.empty() || Own.Lag ? ArrayRef<Strip>() : ArrayRef(Own.Tiles))
    if (isEmpty(Sets.domainOf(Nest.Statements[Statement])
                    .intersect(Sets.notNegative(Counter * Inner.Sign -
                                                Tile.Along.at(Statement)))))
      addConstraint(Cuts, Tile.Origin - 1 - Counter);
  return Cuts;
}

/// With \p IsCut, the first inner loop is known to suit every lane.
Constraints Shapes::whenWhole(const Group &Inner, const Lanes &Own,
                              bool IsCut) const {
  Constraints When;
  for (const auto &[Number, Loops] : Inner)
    for (const Polynomial &Margin : constraintsOn(Number)) {
      Polynomial Worst = inWorstLane(Margin, Number, Own);
      if (Worst != Margin &&
          !(IsCut && Worst.coefficientOf({Nest.Loops[Loops[0]].Counter})))
        addConstraint(
            When, inWorstLane(Nest.extremeOf(Worst, Loops, -1), Number, Own));
    }
  return When;
}

Schedule Shapes::wholeOrPart(const Group &All, const Group &Inner,
                             const Lanes &Own, bool IsCut) {
  auto Branch = [&](Constraints When, const Lanes &Taken, Schedule Otherwise) {
    Schedule Made = around({.Kind = Schedule::Branch, .When = std::move(When)},
                           jammed(Inner, Taken, true));
    Made.Children.push_back(std::move(Otherwise));
    return Made;
  };
  Schedule Part = Own.AreVectors ? jammed(Inner, Own, false) : asWritten(All);
  // A narrow matrix has nothing but its last columns.
  if (Own.Tiles.size() == 2 && !IsCut)
    if (Constraints When = whenWhole(Inner, {{Own.Tiles[0]}}, IsCut);
        none_of(When, [&](const Polynomial &Each) {
          return any_of(Each.atoms(),
                        [&](AtomId Id) { return Nest.loopOf(Id) != None; });
        })) {
      Lanes Ragged = Own;
      Ragged.IsRagged = true;
      Part = Branch(std::move(When), Ragged, std::move(Part));
    }
  return Branch(whenWhole(Inner, Own, IsCut), Own, std::move(Part));
}

Schedule Shapes::withinTile(const Group &All, const Group &Inner,
                            const Lanes &Own, const Costs &Weights,
                            std::map<int, Constraints> &Shared) {
  Group Hot;
  Constraints Lower, Upper; // On the time, which Now stands for.
  AtomId Now = Sets.newAtom();
  for (const auto &[Number, Loops] : Inner) {
    if (Loops.empty() || !Weights.isHot(Number))
      continue;
    Hot[Number] = Loops;
    AtomId Counter = Nest.Loops[Loops[0]].Counter;
    for (const Polynomial &Cut : cutsOf(Number, Loops[0], Own)) {
      int64_t Factor = Cut.coefficientOf({Counter});
      addConstraint(Factor > 0 ? Lower : Upper,
                    Cut + (atom(Now) - atom(Counter)) * Factor);
      Shared[Number].push_back(
          Cut + (timeOf(Number, Loops[0], Own) - atom(Counter)) * Factor);
    }
  }
  if (Lower.empty() && Upper.empty())
    return wholeOrPart(All, Inner, Own, /*IsCut=*/false);

  // Several bounds on one side become one variable.
  std::vector<Schedule> Binds;
  auto LimitOf = [&](const Constraints &Side,
                     int Sign) -> std::optional<Polynomial> {
    if (Side.size() < 2)
      return Side.empty() ? std::nullopt
                          : std::optional(atom(Now) - Side[0] * Sign);
    Schedule &Made =
        Binds.emplace_back(Schedule{.Kind = Schedule::Bind,
                                    .Iterator = Sets.newAtom(),
                                    .Source = Hot.begin()->second[0]});
    for (const Polynomial &Each : Side)
      Made.When.push_back(Each + (atom(Made.Iterator) - atom(Now)) * Sign);
    return atom(Made.Iterator);
  };
  std::optional<Polynomial> From = LimitOf(Lower, 1), To = LimitOf(Upper, -1);

  // Before and after the shared iterations, the order is the original's.
  Group Early, Late;
  std::map<int, Constraints> Before, During, After;
  for (const auto &[Number, Loops] : All) {
    if (!Hot.contains(Number)) {
      ArrayRef<int> Around = Nest.Statements[Number].Loops;
      auto Next = find_if(make_first_range(Hot), [&](int Each) {
        return ArrayRef(Nest.Statements[Each].Loops)
                   .take_front(Around.size()) == Around;
      });
      (Next != make_first_range(Hot).end() && *Next > Number ? Early
                                                             : Late)[Number] =
          Loops;
      continue;
    }
    Polynomial Time = timeOf(Number, Hot[Number][0], Own);
    if (From) {
      Early[Number] = Loops;
      Before[Number] = {*From - 1 - Time};
      During[Number] = After[Number] = {Time - *From};
    }
    if (To) {
      Late[Number] = Loops;
      During[Number].push_back(*To - Time);
      After[Number].push_back(Time - *To - 1);
    }
  }
  std::vector<Schedule> Parts;
  auto Add = [&](Schedule Part, const std::map<int, Constraints> &Only) {
    Parts.push_back(std::move(Part));
    Parts.back().Only = Only;
  };
  if (!Early.empty())
    Add(asWritten(Early), Before);
  for (const Group &Piece : piecesOf(Hot)) {
    Group Written;
    for (int Each : make_first_range(Piece))
      Written[Each] = All.at(Each);
    Add(wholeOrPart(Written, Piece, Own, /*IsCut=*/true), During);
  }
  if (!Late.empty())
    Add(asWritten(Late), After);
  Schedule Made = sequence(std::move(Parts));
  for (Schedule &Each : Binds)
    Made = around(std::move(Each), std::move(Made));
  return Made;
}

std::optional<Schedule> Shapes::fronts(const Group &All, int Inner, int Skew,
                                       const Polynomial &Height,
                                       const Polynomial &Width, Filler Inside) {
  const Loop &Own = Nest.Loops[Inner];
  Axis Down = axisOf(All, Own.Parent), Across = axisOf(All, Inner);
  int FirstInside = Across.begin()->first;
  for (const auto &[Number, Loops] : All) {
    if (!Across.contains(Number)) {
      if (Loops.size() > 1 || Own.Divisor != 1)
        return std::nullopt;
      // It goes with the nearer end of its row.
      Across[Number] =
          ((Number < FirstInside) == (Own.Sign > 0) ? Own.Least : Own.Most) *
          Own.Sign;
    }
    Across[Number] = Across[Number] + Down.at(Number) * Skew;
  }
  SaveAndRestore Tiles(Around, {stripOf(Down, Height, Own.Parent),
                                stripOf(Across, Width, Inner)});
  Schedule Made = tile(Around[0], tile(Around[1], Inside(All)));
  Made.IsFront = true;
  return Made;
}

} // namespace hone::schedule
