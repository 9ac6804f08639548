// Decides which parameters of a function may be qualified.

#ifndef HONE_REWRITERS_RESTRICT_PROOF_H
#define HONE_REWRITERS_RESTRICT_PROOF_H

#include "FileText.h"
#include "FunctionText.h"
#include "hone/analyses/Benefit.h"
#include "hone/analyses/Configuration.h"
#include "hone/rewriters/Plan.h"

namespace hone {

/// If no written region overlaps another, and the configuration is as assumed,
/// every parameter but those in Excluded keeps the promise of restrict.
struct Proof {
  Footprint Accessed;
  const clang::FunctionDecl *Instance;
  Configuration Assumed;
  std::vector<unsigned> Qualified, Excluded;
  /// By index into the regions: members that keep that promise, and their
  /// loads.
  std::map<size_t, std::vector<reuse::Extent>> Members;
  Benefit Gain;
  bool IsInlined = false;
  /// The flag that stops the compiler from changing a last bit, if it could.
  std::optional<std::string> RestoringFlag;
};

/// \p Instance is the function of \p Text, or an instantiation of it.
/// With \p MayAskCallers, a host function may keep regions without bounds.
OrDecline<Proof> prove(Unit &U, const FunctionText &Text,
                       const clang::FunctionDecl &Instance, bool MayAskCallers);

} // namespace hone

#endif
