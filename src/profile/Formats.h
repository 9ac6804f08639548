// The readers of the profilers' formats.

#ifndef HONE_SRC_PROFILE_FORMATS_H
#define HONE_SRC_PROFILE_FORMATS_H

#include "profile/Profile.h"

#include "llvm/Support/LineIterator.h"

namespace hone {

/// Where the profiled program is still as it was at the time \p Written, its
/// debug information gives the lines.
Profile readPerfScript(llvm::line_iterator Lines,
                       llvm::sys::TimePoint<> Written);
llvm::Expected<Profile> readCallgrind(llvm::line_iterator Lines);

} // namespace hone

#endif
