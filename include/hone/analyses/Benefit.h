// What an optimiser gains from knowing that pointers do not alias.

#ifndef HONE_ANALYSES_BENEFIT_H
#define HONE_ANALYSES_BENEFIT_H

#include "hone/analyses/Footprint.h"

namespace hone {

/// Counts are of instructions in LLVM's optimised IR, not of executions.
struct Benefit {
  int LoadsOutOfLoops = 0;
  int StoresOutOfLoops = 0;
  int AccessesRemoved = 0;  ///< Anywhere in the function.
  int VectorisedLoops = 0;  ///< Without a run-time test of their own.
  int ReadOnlyPointers = 0; ///< On a GPU, their loads use the read-only cache.

  bool isWorthwhile() const {
    return LoadsOutOfLoops > 0 || StoresOutOfLoops > 0 || AccessesRemoved > 0 ||
           VectorisedLoops > 0 || ReadOnlyPointers > 0;
  }
};

Benefit benefitOfRestrict(const Unit &U, const Flattened &Function,
                          llvm::ArrayRef<const Region *> Qualified);

/// Whether the compiler will inline \p Function into its only caller and see
/// there that the pointers are distinct objects.
bool isInlinedOnDistinctObjects(const Unit &U, const Flattened &Function);

} // namespace hone

#endif
