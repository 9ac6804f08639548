// Writes the function that tests, on entry, whether regions lie apart.

#ifndef HONE_REWRITERS_GUARD_H
#define HONE_REWRITERS_GUARD_H

#include "FunctionText.h"
#include "Naming.h"
#include "hone/analyses/Configuration.h"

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

/// The expression, or for a directive the `#if` test, that checks \p Each.
std::string spell(const Assumption &Each);
/// The lines of \p Code, compiled only if the directives of \p Assumed hold.
std::string underDirectives(const Configuration &Assumed,
                            const std::string &Code);
/// A test that \p Constant still computes as its type does today.
std::string typeTestOf(const Unit &U, const NamedConstant &Constant);

} // namespace hone

#endif
