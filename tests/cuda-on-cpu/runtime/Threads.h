#ifndef CUDA_ON_CPU_THREADS_H
#define CUDA_ON_CPU_THREADS_H

#include "Symbols.h"

namespace coc {

/// A kernel and the shape of its grid.
struct Launch {
  const Symbol *Code;
  dim3 Grid;
  dim3 Block;
};

/// Runs every thread of \p Work to its end.
void runKernel(const Launch &Work, void **Arguments);

// The rest is for the device thread that is running.

const Launch &currentLaunch();
uint3 currentBlockIndex();
uint3 currentThreadIndex();
unsigned currentLane();

/// Waits for the threads of the block that have not ended.
void syncBlock();

/// Waits for the lanes in \p Mask that have not ended.
void syncWarp(unsigned Mask);

/// Offers \p Value to the lanes in \p Mask, and returns what \p Lane offered.
unsigned exchangeWithLane(unsigned Mask, unsigned Value, unsigned Lane);

/// The lanes in \p Mask whose \p Vote is true.
unsigned ballot(unsigned Mask, bool Vote);

} // namespace coc

#endif
