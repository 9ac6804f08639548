// Plans a version of a directive's region or of a loop nest, where it stands.

#ifndef HONE_REWRITERS_SCALARS_PLANNER_H
#define HONE_REWRITERS_SCALARS_PLANNER_H

#include "hone/analyses/Constructs.h"
#include "version/Version.h"

namespace hone::reuse {

/// A region in one instantiation of its function.
struct Instance {
  const Usage *Uses;
  Construct Region;
};

/// Every instantiation compiles the copy, so all of \p Instances must want the
/// same.
OrDecline<Plan> planInPlace(VersionWriter &Writer, Callers &Known,
                            llvm::ArrayRef<Instance> Instances,
                            Candidate &About);

/// The name under which the regions of \p Function are reported.
std::string plainNameOf(const clang::FunctionDecl &Function);

} // namespace hone::reuse

#endif
