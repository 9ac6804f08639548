#ifndef CUDA_ON_CPU_ERRORS_H
#define CUDA_ON_CPU_ERRORS_H

#include <cuda_runtime_api.h>

namespace coc {

/// Makes \p Error the last error, and returns it.
cudaError_t fail(cudaError_t Error);

/// Aborts the program with a message.
[[noreturn]] void die(const char *Why);

} // namespace coc

#endif
