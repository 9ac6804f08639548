#include "Link.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone {
namespace {

/// One unit's proof holds in another only if that one writes the same guard.
void mergePlan(LinkedCandidate &Into, const Plan &Other) {
  Into.Fingerprints.insert(Other.Fingerprint);
  if (!Into.Planned) {
    Into.Planned = Other;
    return;
  }
  Plan &Merged = *Into.Planned;
  if (Merged.Blocks != Other.Blocks && !Into.Declined)
    Into.Declined = {Reason::UnitsDisagree, Into.Where,
                     "the units that compile it would need different guards"};
  for (const Site &Each : Other.Sites)
    if (!is_contained(Merged.Sites, Each))
      Merged.Sites.push_back(Each);
  if (Merged.NoBenefit && !Other.NoBenefit) {
    Merged.NoBenefit.reset();
    Merged.Benefit = Other.Benefit;
  }
  if (!Merged.Inexact) {
    Merged.Inexact = Other.Inexact;
    Merged.RestoringFlag = Other.RestoringFlag;
  }
}

/// The calls that units would not all edit in the same way.
std::set<Place> disputedCalls(ArrayRef<Proposals> Units) {
  std::map<Place, std::set<Place>> Targets;
  for (const Proposals &Unit : Units) {
    std::map<Place, Place> Edited;
    for (const Candidate &Each : Unit.Candidates)
      if (Each.Planned)
        for (const Site &Call : Each.Planned->Sites)
          Edited[Call.Where] = Each.Where;
    for (const Place &Call : Unit.Calls)
      Targets[Call].insert(Edited[Call]);
  }
  std::set<Place> Disputed;
  for (const auto &[Call, Callees] : Targets)
    if (Callees.size() > 1)
      Disputed.insert(Call);
  return Disputed;
}

} // namespace

std::vector<LinkedCandidate> linkCandidates(ArrayRef<Proposals> Units) {
  // One macro may define several functions in one place.
  std::map<std::tuple<Place, std::string, std::string>, LinkedCandidate>
      ByPlace;
  for (const Proposals &Unit : Units)
    for (const Candidate &Each : Unit.Candidates) {
      LinkedCandidate &Linked =
          ByPlace
              .try_emplace({Each.Where, Each.Rewrite, Each.Name},
                           Candidate{Each.Rewrite, Each.Name, Each.Where})
              .first->second;
      if (Each.Declined)
        Linked.Declined = Each.Declined;
      if (Each.Planned)
        mergePlan(Linked, *Each.Planned);
      for (const Decline &Warning : Each.Warnings)
        if (!is_contained(Linked.Warnings, Warning))
          Linked.Warnings.push_back(Warning);
    }

  std::set<Place> Disputed = disputedCalls(Units);
  std::vector<LinkedCandidate> Result;
  for (auto &[Key, Linked] : ByPlace) {
    if (Linked.Declined)
      Linked.Planned.reset();
    if (std::optional<Plan> &Merged = Linked.Planned;
        Merged && !Merged->Sites.empty()) {
      Merged->NoSites = {Reason::UnitsDisagree, Merged->Sites.front().Where,
                         "this launch means something else in another unit"};
      erase_if(Merged->Sites,
               [&](const Site &Each) { return Disputed.contains(Each.Where); });
      if (!Merged->Sites.empty())
        Merged->NoSites.reset();
    }
    Result.push_back(std::move(Linked));
  }
  return Result;
}

} // namespace hone
