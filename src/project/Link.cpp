#include "project/Link.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone {
namespace {

std::vector<Block> essenceOf(std::vector<Block> Blocks) {
  for (Block &Each : Blocks)
    erase_if(Each.Pieces, std::mem_fn(&Piece::IsHarmless));
  return Blocks;
}

/// One unit's proof holds in another only if that one writes the same guard.
void mergePlan(LinkedCandidate &Into, const Plan &Other) {
  Into.Fingerprints.insert(Other.Fingerprint);
  if (!Into.Planned) {
    Into.Planned = Other;
    return;
  }
  Plan &Merged = *Into.Planned;
  if (essenceOf(Merged.Blocks) != essenceOf(Other.Blocks) && !Into.Declined)
    Into.Declined = {Reason::UnitsDisagree, Into.Where,
                     "the units that compile it would need different guards"};
  if (!Into.Declined && Other.Blocks != essenceOf(Other.Blocks))
    Merged.Blocks = Other.Blocks;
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
    for (const Import &Each : Unit.Imports)
      for (const Site &Call : Each.Sites)
        Edited[Call.Where] = Each.Prototype;
    for (const Place &Call : Unit.Calls)
      Targets[Call].insert(Edited[Call]);
  }
  std::set<Place> Disputed;
  for (const auto &[Call, Callees] : Targets)
    if (Callees.size() > 1)
      Disputed.insert(Call);
  return Disputed;
}

/// One macro may define several functions in one place.
using ByKey =
    std::map<std::tuple<Place, std::string, std::string>, LinkedCandidate>;

ByKey merge(ArrayRef<Proposals> Units,
            std::vector<Candidate> Proposals::*List) {
  ByKey ByPlace;
  for (const Proposals &Unit : Units)
    for (const Candidate &Each : Unit.*List) {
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
  return ByPlace;
}

/// Whether a unit with \p Prototype may get another launcher called like it.
bool meetsNamesake(ArrayRef<Proposals> Units, const Candidate &Export,
                   const Place &Prototype) {
  return any_of(Units, [&](const Proposals &Unit) {
    return any_of(Unit.Imports,
                  [&](const Import &Each) {
                    return Each.Prototype == Prototype;
                  }) &&
           any_of(Unit.Candidates, [&](const Candidate &Each) {
             return Each.Planned &&
                    Each.Planned->Entry == Export.Planned->Entry;
           });
  });
}

/// Gives the exports the launches of the units that see their prototypes, and
/// declines those that some such unit cannot live with.
ByKey linkExports(ArrayRef<Proposals> Units, const std::set<Place> &Disputed) {
  std::map<Place, std::vector<const Import *>> Imports;
  std::map<std::string, std::set<Place>> Definitions;
  for (const Proposals &Unit : Units) {
    for (const Import &Each : Unit.Imports)
      Imports[Each.Prototype].push_back(&Each);
    for (const auto &[Signature, Where] : Unit.Kernels)
      Definitions[Signature].insert(Where);
  }
  ByKey Exports = merge(Units, &Proposals::Exports);
  auto NameIsTaken = [](const Candidate &Export) {
    return Decline{Reason::NameCollision, Export.Where,
                   "other units launch it, where the name '" +
                       Export.Planned->Entry +
                       "' is taken, or needed for a namesake"};
  };
  std::map<std::string, unsigned> Claims;
  for (LinkedCandidate &Linked : make_second_range(Exports)) {
    if (Linked.Declined)
      continue;
    std::vector<Site> &Sites = Linked.Planned->Sites;
    for (const Import *Each : Imports[Sites.front().Where]) {
      // A program that links another definition would lack the launcher.
      if (Definitions[Each->Signature] != std::set{Linked.Where})
        Linked.Declined = {Reason::UnitsDisagree, Linked.Where,
                           "other units launch it, and the database has "
                           "another definition of it"};
      else if (Each->Entry != Linked.Planned->Entry)
        Linked.Declined = NameIsTaken(Linked);
      for (const Site &Call : Each->Sites)
        if (!Disputed.contains(Call.Where) && !is_contained(Sites, Call)) {
          Sites.push_back(Call);
          Linked.IsImported = true;
        }
    }
    erase_if(Sites,
             [&](const Site &Each) { return Disputed.contains(Each.Where); });
    Claims[Linked.Planned->Entry] += Linked.IsImported;
  }
  // Markers have no scope, so a shared launcher's name must be the only one.
  for (LinkedCandidate &Linked : make_second_range(Exports))
    if (Linked.IsImported && !Linked.Declined &&
        (Claims[Linked.Planned->Entry] > 1 ||
         meetsNamesake(Units, Linked, Linked.Planned->Sites.front().Where)))
      Linked.Declined = NameIsTaken(Linked);
  return Exports;
}

} // namespace

std::vector<LinkedCandidate> linkCandidates(ArrayRef<Proposals> Units) {
  std::set<Place> Disputed = disputedCalls(Units);
  ByKey Exports = linkExports(Units, Disputed);
  std::vector<LinkedCandidate> Result;
  for (auto &[Key, Linked] : merge(Units, &Proposals::Candidates)) {
    if (Exports.contains(Key) && Linked.Planned && !Linked.Declined) {
      const LinkedCandidate &Wide = Exports.at(Key);
      if (!Wide.Declined)
        Linked.Exported.push_back(Wide);
      else if (Wide.IsImported)
        Linked.Planned->NoSites = Wide.Declined;
    }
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
