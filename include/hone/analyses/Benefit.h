// What an optimiser gains from knowing that pointers do not alias.

#ifndef HONE_ANALYSES_BENEFIT_H
#define HONE_ANALYSES_BENEFIT_H

#include "hone/analyses/Flattened.h"
#include "hone/analyses/Footprint.h"

namespace hone {

/// Counts are of instructions in LLVM's optimised IR, not of executions.
struct Benefit {
  int LoadsOutOfLoops = 0;
  int StoresOutOfLoops = 0;
  int AccessesRemoved = 0;  ///< Anywhere in the function.
  int VectorisedLoops = 0;  ///< That compilers would not version themselves.
  int ReadOnlyPointers = 0; ///< On a GPU, their loads use the read-only cache.
  /// Before sm_70, other loads from global memory bypass L1.
  bool NeedsReadOnlyCache = false;
  /// Whether a compiler may vectorise a loop of the original, and of the
  /// version.
  bool WasVectorisable = false, IsVectorisable = false;

  /// On the host, only what a loop gains can repay a guard.
  bool isWorthwhile(Side On) const {
    return LoadsOutOfLoops > 0 || StoresOutOfLoops > 0 || VectorisedLoops > 0 ||
           (On == Side::Device &&
            (AccessesRemoved > 0 ||
             (NeedsReadOnlyCache && ReadOnlyPointers > 0)));
  }
};

/// Whether a thread saves enough accesses to ask the driver for so many
/// allocations at each launch. One in a loop should count several times.
inline bool repaysQueries(double Saved, size_t Allocations) {
  return 2 * Saved >= double(Allocations);
}
constexpr llvm::StringLiteral TooManyQueries =
    "its guard would ask the driver for more allocations than it saves "
    "accesses";

Benefit benefitOfRestrict(const Unit &U, const Flattened &Function,
                          llvm::ArrayRef<const Buffer *> Qualified);

/// Whether the compiler will inline \p Function into its only caller and see
/// there that the pointers are distinct objects.
bool isInlinedOnDistinctObjects(const Unit &U, const Flattened &Function);

} // namespace hone

#endif
