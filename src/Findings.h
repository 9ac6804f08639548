// What a worker learns about one unit, and its form on the way to the parent.

#ifndef HONE_SRC_FINDINGS_H
#define HONE_SRC_FINDINGS_H

#include "hone/rewriters/Plan.h"

#include "llvm/Support/Error.h"

#include <set>

namespace hone {

/// One inclusion of a file of the program, in one pass.
struct SeenFile {
  std::string Path;
  uint64_t Hash = 0; ///< Of the text that was parsed.
  std::vector<std::pair<unsigned, unsigned>> Skipped; ///< By `#if`.
  /// Whether a link gave it another folder, where relative includes start.
  bool ThroughLink = false;
};

struct Findings {
  Proposals Proposed;
  std::vector<SeenFile> Files;
  std::vector<Message> Errors;
  std::set<std::string> Damaged; ///< Files with broken markers.
};

std::string serialise(const Findings &Found);
llvm::Expected<Findings> deserialise(llvm::StringRef Bytes);

} // namespace hone

#endif
