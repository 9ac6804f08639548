// Shows the change to a file as a patch.

#ifndef HONE_SRC_EDIT_UNIFIEDDIFF_H
#define HONE_SRC_EDIT_UNIFIEDDIFF_H

#include "hone/rewriters/Plan.h"

#include <optional>
#include <string>

namespace hone {

/// A diff for `git apply` or `patch -p1` that turns \p Before into \p After, or
/// nothing if they are equal. No text means that the file does not exist.
/// \p Name is relative to the folder in which the diff is to be applied.
std::string unifiedDiff(llvm::StringRef Name,
                        std::optional<llvm::StringRef> Before,
                        std::optional<llvm::StringRef> After);

/// The replacements of whole lines, in order, that make \p After of \p Before.
std::vector<Edit> lineEdits(llvm::StringRef Before, llvm::StringRef After);

/// \p Diff, one or more results of unifiedDiff, in git's terminal colours.
std::string colourDiff(llvm::StringRef Diff);

} // namespace hone

#endif
