#include "scalars/Nests.h"

#include "region/NestPlanner.h"
#include "scalars/Draft.h"

using namespace clang;

namespace hone {

/// Whether its nests could do better than \p Whole, for all of a function.
static bool leavesRoom(const Candidate &Whole) {
  if (!Whole.Planned)
    return true;
  const Plan &Own = *Whole.Planned;
  return Own.NoBenefit && Own.NoBenefit->Why == Reason::NoBenefit &&
         llvm::none_of(llvm::make_second_range(Own.Benefit), std::identity());
}

static std::optional<Decline> findIdleness(const reuse::Nest &Own) {
  if (!Own.Inner.empty() || reuse::followsPointers(Own.loop()))
    return std::nullopt;
  return Decline{Reason::NothingToSeparate, Own.Where,
                 "its loops use only arrays that a compiler can tell apart"};
}

void proposeNests(Unit &U, Callers &Known, const Settings &Given,
                  StringRef Rewrite, Proposals &Found) {
  using namespace reuse;
  VersionWriter Writer(U, Given);
  for (const auto &[Where, Functions] : functionsWithNests(U)) {
    auto Whole = llvm::find_if(Found.Candidates, [&](const Candidate &Each) {
      return Each.Rewrite == Rewrite && Each.Where == Where;
    });
    bool IsListed = Whole != Found.Candidates.end();
    if (IsListed && !leavesRoom(*Whole))
      continue;
    NestPlanner Nests(Writer, Known, Found, Functions);
    Nests.run({Rewrite, keepElements, findIdleness});
    if (IsListed && Whole->Planned && !Nests.Pays)
      continue;
    if (!Nests.Planned.empty()) {
      if (IsListed)
        Found.Candidates.erase(Whole);
      llvm::append_range(Found.Candidates, Nests.Planned);
    } else if (Nests.Obstacle && !IsListed) {
      Found.Candidates.push_back({Rewrite.str(),
                                  plainNameOf(*Functions.front()), Where,
                                  std::nullopt, Nests.Obstacle});
    } else if (Nests.Obstacle && Whole->Declined &&
               (Whole->Declined->Why == Reason::IndirectPointer ||
                (!isIdle(Whole->Declined->Why) &&
                 !Nests.covers(Whole->Declined->Where)))) {
      // What only keeps the function from being cloned is no obstacle now.
      Whole->Declined = Nests.Obstacle;
    }
  }
}

} // namespace hone
