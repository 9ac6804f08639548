// What the calls do whose bodies no unit has: intrinsics, libc and libdevice.

#ifndef HONE_ANALYSES_CALLEFFECTS_H
#define HONE_ANALYSES_CALLEFFECTS_H

#include "llvm/IR/InstrTypes.h"

namespace hone {

enum class CallEffect {
  None,      ///< Touches no memory that the program can name, `errno` aside.
  Arguments, ///< Touches only what its pointer arguments point to.
  Prints,    ///< Reads what its arguments point to, and writes to a stream.
  Allocates,
  Aborts,  ///< Ends the program without running any of its code.
  Barrier, ///< Orders memory among the threads of one block.
  Fence,   ///< Orders memory with code outside the block.
  Unknown,
};

CallEffect effectOf(const llvm::CallBase &Call);

/// The built-in variable that \p Call reads, like `blockIdx.x`, or "".
std::string geometryReadBy(const llvm::CallBase &Call);

/// Whether \p Call's result tells threads apart in some other way.
bool identifiesThread(const llvm::CallBase &Call);

} // namespace hone

#endif
