// The text that all guards share, and where a file gets it.

#ifndef HONE_REWRITERS_HELPERS_H
#define HONE_REWRITERS_HELPERS_H

#include "hone/rewriters/Plan.h"

namespace hone {

constexpr llvm::StringLiteral HelpersFileName = "hone_guard.h";

/// The helpers that only some rewrites need.
struct HelperParts {
  bool Launches = true, Loops = true, Tiles = true, Threads = true;
};

/// Those that the generated text \p Block needs.
HelperParts helpersFor(llvm::StringRef Block);

/// Valid C99 and C++11, any number of times in one unit.
std::string helpersText(HelperParts Wanted = {});

/// A place before all declarations of \p Text that is compiled whenever they
/// are: after the leading includes.
Gap gapForHelpers(llvm::StringRef Text);

} // namespace hone

#endif
