// Gives each thread its own copy of a static array in which callees work. The
// loop calls copies of those functions, so no other code changes.

#ifndef HONE_REWRITERS_OPENMP_SCRATCH_H
#define HONE_REWRITERS_OPENMP_SCRATCH_H

#include "version/Version.h"

namespace hone {

/// Adds the copies to \p Fast, and gives the edits to \p Loop that use them.
OrDecline<std::vector<Edit>> copyScratch(VersionWriter &Writer,
                                         const Candidate &About,
                                         const reuse::Node &Loop,
                                         llvm::ArrayRef<std::string> Arrays,
                                         Version &Fast);

} // namespace hone

#endif
