// Merges what several units say about the same candidate.

#ifndef HONE_SRC_PROJECT_LINK_H
#define HONE_SRC_PROJECT_LINK_H

#include "hone/rewriters/Plan.h"

#include <set>

namespace hone {

struct LinkedCandidate : Candidate {
  /// Each unit's. They differ where units see other callees or macros.
  std::set<std::string> Fingerprints;
  /// At most one: the plan whose launcher other units can call too.
  std::vector<LinkedCandidate> Exported;
  bool IsImported = false; ///< Of that plan: some other unit does.
};

/// The candidates in source order. A plan that remains is right in every unit.
std::vector<LinkedCandidate> linkCandidates(llvm::ArrayRef<Proposals> Units);

} // namespace hone

#endif
