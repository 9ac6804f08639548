// What `hone verify` finds, and how it says so.

#ifndef HONE_SRC_VERIFY_VERDICT_H
#define HONE_SRC_VERIFY_VERDICT_H

#include "profile/Share.h"
#include "project/Sources.h"
#include "verify/Speedup.h"

#include "llvm/Support/raw_ostream.h"

namespace hone::verify {

/// The rewrites of one name in one file, which is what `skip` can tell apart.
struct Verdict {
  std::string Name;
  Position Where;
  std::set<std::string> Kinds;
  unsigned Rewrites = 0;
  std::optional<Share> Time; ///< Of the largest.

  std::string Difference;
  bool NeedsOthers = false, IsFromContraction = false;
  uint64_t Fast = 0, Original = 0;
  unsigned Guards = 0;
  std::set<std::string> Passed; ///< The entries of the guards that ever did.
  std::optional<Speedup> Alone;
  bool IsDropped = false; ///< By --keep-faster.

  enum Standing { Verified, PartlyRan, NeverRan, Differs };
  Standing standing() const;
  bool mostlyFails() const { return Fast < Original; }
};

struct Verdicts {
  std::vector<Verdict> All;
  /// Of all that make no difference. None if no fast path ran.
  std::optional<Speedup> Together;
  /// For `-i`, if some are in the sources already: what the others add.
  std::optional<Speedup> Added;
  /// One that only some runs show, so that it cannot be narrowed down.
  std::string Intermittent;

  bool differ() const;
  void print(llvm::raw_ostream &OS, Sources &Files) const;
  std::string summary() const;
  std::string json(llvm::StringRef Root, const Problems &Errors,
                   Sources &Files) const;
};

} // namespace hone::verify

#endif
