#include "loops/Draft.h"

#include "loops/NestWriter.h"

namespace hone {

using namespace reuse;

static const char *benefitOf(schedule::Change::ChangeKind Kind) {
  using schedule::Change;
  switch (Kind) {
  case Change::RegisterTile:
  case Change::Fronts:
  case Change::CacheTile:
  case Change::TimeTile:
    return "nests_tiled";
  case Change::Fused:
  case Change::Interchanged:
    return "nests_reordered";
  case Change::Vectors:
  case Change::SideBySide:
  case Change::Wavefront:
    return "loops_interleaved";
  default:
    return "loops_split";
  }
}

void countBenefit(const schedule::Optimised &Order, Plan &Into) {
  for (const schedule::Change &Done : Order.Changes)
    ++Into.Benefit[benefitOf(Done.Kind)];
  if (!Order.Shared.empty())
    Into.Benefit["loops_shared"] += Order.Shared.size();
}

/// In another order or function, any product may leave a loop.
static void wakeFusion(Rounding &Rounds) {
  if (Rounds.Fusion == Rounding::None)
    return;
  Rounds.Fusion = Rounding::Woken;
  Rounds.Fuses = {Rounds.Fuses.Where,
                  "in another order, the compiler could fuse other products "
                  "into its sums"};
}

/// In another order, a counter may become a constant.
static void wakeFolding(const Search &Orders, Rounding &Rounds) {
  bool Moves = false, Peels = false;
  for (const Reordering &Each : Orders.Found)
    for (const schedule::Change &Done : Each.Order.Changes) {
      Moves = true;
      Peels |= Done.Kind == schedule::Change::Edges;
    }
  if (std::optional<Place> Call =
          Peels ? Rounds.InexactCall : Rounds.CallWithoutData;
      Call && Moves)
    Rounds.UnstableCall = {*Call,
                           "the compiler could work out this call itself, and "
                           "round otherwise than the library"};
}

OrDecline<Version> draftOrders(RegionPlanner &Planner, const Search &Orders,
                               Version Fast, bool MayHoist) {
  Unit &U = Planner.U;
  std::vector<Hoist> Hoisted =
      MayHoist ? Planner.hoists({}) : std::vector<Hoist>();
  llvm::erase_if(Hoisted, [&](const Hoist &Each) {
    return Each.SavedIn.empty() || Planner.Guard->protect(Each.Loads);
  });
  std::vector<Edit> Hoists;
  Fast.Prologue = placeHoists(U, Hoisted, Hoists);
  std::vector<const Range *> Readable;
  for (const Hoist &Each : Hoisted)
    llvm::append_range(Readable, Each.Value.Needs);
  std::vector<Assumption> Assumed;
  for (const Reordering &Each : Orders.Found) {
    std::optional<NewNest> Written = writeNest(Orders.Edits, Each, Hoists);
    if (!Written)
      return Decline{Reason::UnsupportedRegion,
                     U.placeOf(Each.Root.Whole->getBeginLoc()),
                     "the new loops would need a size that cannot be read in "
                     "front of them"};
    llvm::erase_if(Hoists, [&](const Edit &Own) {
      return Own.Offset - Written->Change.Offset < Written->Change.Length;
    });
    Fast.Changes.push_back(Written->Change);
    llvm::append_range(Readable, Written->Readable);
    llvm::append_range(Assumed, Written->Assumed);
    for (auto [Written, Other] : basesToSeparate(Orders.Code, Each.Root))
      Planner.Guard->require(*Written, *Other);
    countBenefit(Each.Order, Fast.Outline);
  }
  llvm::append_range(Fast.Changes, Hoists);
  OrDecline<Version> Made =
      Planner.complete(std::move(Fast), Readable, Assumed);
  if (auto *Own = std::get_if<Version>(&Made)) {
    wakeFusion(Own->Rounds);
    wakeFolding(Orders, Own->Rounds);
  }
  return Made;
}

} // namespace hone
