// A compiler moves a shared loop into a function of its own, where it no longer
// knows the values of the variables outside. The original may have worked out a
// maths call or a multiply-add from those, and rounded otherwise.

#ifndef HONE_REWRITERS_OPENMP_FOLDING_H
#define HONE_REWRITERS_OPENMP_FOLDING_H

#include "loops/NestEditor.h"

namespace hone {

/// Tests that no compiler has known all that such an operation in \p Loop is
/// computed from. Declines if that includes a local array: once threads have
/// its address, not even the original would know its values.
OrDecline<std::vector<std::string>> foldingTestsOf(const NestEditor &Edits,
                                                   const reuse::Node &Loop);

} // namespace hone

#endif
