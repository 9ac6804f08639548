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

/// A name for a local variable that is neither a macro nor \p Taken yet.
std::string localName(Unit &U, const llvm::Twine &Wanted,
                      std::set<std::string> &Taken);

/// The words of \p Text, and with \p Expanded those that its macros may yield.
std::set<std::string> wordsOf(Unit &U, llvm::StringRef Text, bool Expanded);

/// Declines if \p U uses a name of the helpers' otherwise.
std::optional<Decline> clashWithHelpers(Unit &U, const Place &Where);

/// The expression, or for a directive the `#if` test, that checks \p Each.
std::string spell(const Assumption &Each);
/// The lines of \p Code, compiled only if the directives of \p Assumed hold.
std::string underDirectives(const Configuration &Assumed,
                            const std::string &Code);
/// A test that \p Constant still computes as its type does today.
std::string typeTestOf(const Unit &U, const NamedConstant &Constant);

} // namespace hone

#endif
