// Writes the function that tests, on entry, whether regions lie apart.

#ifndef HONE_REWRITERS_GUARD_H
#define HONE_REWRITERS_GUARD_H

#include "FunctionText.h"
#include "hone/analyses/Configuration.h"

#include <set>

namespace hone {

/// One analysed form of a function: itself, or an instantiation.
struct GuardCase {
  const Footprint *Accessed;
  const Configuration *Assumed;
};

struct Guard {
  std::string Definition;
  std::string Call; ///< Inside the function, or for a kernel its launcher.
  std::vector<unsigned> Parameters; ///< Those of the function that it takes.
};

/// The guard holds if, in some case, no written region overlaps another.
Guard buildGuard(Unit &U, const FunctionText &Function, llvm::StringRef Name,
                 llvm::ArrayRef<GuardCase> Cases);

/// A name for generated code that collides with nothing in \p U or \p Chosen.
std::string freshName(Unit &U, const llvm::Twine &Wanted,
                      std::set<std::string> &Chosen);

/// A name of the helpers' that \p U uses otherwise, if there is one.
std::optional<std::string> clashWithHelpers(Unit &U);

} // namespace hone

#endif
