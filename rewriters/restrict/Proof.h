// Decides which parameters of a function may be qualified.

#ifndef HONE_REWRITERS_RESTRICT_PROOF_H
#define HONE_REWRITERS_RESTRICT_PROOF_H

#include "hone/analyses/Benefit.h"
#include "hone/analyses/Configuration.h"
#include "hone/analyses/Excerpt.h"
#include "version/Version.h"

namespace hone {

/// If no written region overlaps another, and the configuration is as assumed,
/// every parameter but those in Excluded keeps the promise of restrict.
struct Proof {
  Footprint Accessed;
  const clang::FunctionDecl *Instance;
  Configuration Assumed;
  std::vector<unsigned> Qualified, Excluded;
  std::vector<const Buffer *> Members; ///< That keep that promise.
  Benefit Gain;
  bool IsInlined = false;
  Rounding Rounds;
  std::vector<KnownArgument> Arguments;
  std::optional<Decline> AgainstCopy;
  std::unique_ptr<Usage> Uses;
  std::unique_ptr<Excerpt> Code;
};

/// \p Instance is the function of \p Text, or an instantiation of it.
/// With \p MayAskCallers, a host function may keep regions without bounds.
OrDecline<Proof> prove(Unit &U, const FunctionText &Text,
                       const clang::FunctionDecl &Instance, bool MayAskCallers);

} // namespace hone

#endif
