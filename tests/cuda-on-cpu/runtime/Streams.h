#ifndef CUDA_ON_CPU_STREAMS_H
#define CUDA_ON_CPU_STREAMS_H

#include "Threads.h"

namespace coc {

/// Runs \p Work, or records it if \p Stream is being captured.
void submit(const Launch &Work, void **Arguments, cudaStream_t Stream);

/// Aborts if \p Stream is being captured. For work that a graph cannot hold.
void requireNoCapture(cudaStream_t Stream);

} // namespace coc

#endif
