// Scalar replacement inside the restrict clone of a CUDA kernel.

#ifndef HONE_REWRITERS_SCALARS_KERNEL_H
#define HONE_REWRITERS_SCALARS_KERNEL_H

#include "hone/analyses/Configuration.h"
#include "hone/rewriters/Plan.h"

namespace hone {

struct KernelScalars {
  std::vector<Edit> Edits; ///< Of the file. None unless they beat restrict.
  std::map<std::string, int> Benefit;
};

/// For a clone of \p Kernel that runs only if no argument or variable overlaps
/// one that is written, and whose threads exchange nothing through the
/// parameters in \p Qualified. Adds to \p Assumed what else it needs.
KernelScalars replaceScalarsIn(Unit &U, const clang::FunctionDecl &Kernel,
                               llvm::ArrayRef<unsigned> Qualified,
                               unsigned Budget, Configuration &Assumed);

} // namespace hone

#endif
