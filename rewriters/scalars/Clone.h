// Scalar replacement inside the restrict clone of a CUDA kernel.

#ifndef HONE_REWRITERS_SCALARS_CLONE_H
#define HONE_REWRITERS_SCALARS_CLONE_H

#include "hone/analyses/Configuration.h"
#include "hone/analyses/Excerpt.h"
#include "hone/rewriters/Plan.h"

namespace hone {

struct CloneEdits {
  std::vector<Edit> Edits; ///< Of the file. None unless they beat restrict.
  std::map<std::string, int> Benefit;
  std::vector<Assumption> Needs;
};

/// For a clone of \p Function that runs only if no argument or variable
/// overlaps one that is written, and whose threads exchange nothing through the
/// parameters in \p Qualified.
CloneEdits tuneClone(Unit &U, const Excerpt &Function,
                     llvm::ArrayRef<unsigned> Qualified, unsigned Budget,
                     const Configuration &Assumed);

} // namespace hone

#endif
