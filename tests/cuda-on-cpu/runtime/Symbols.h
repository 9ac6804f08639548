#ifndef CUDA_ON_CPU_SYMBOLS_H
#define CUDA_ON_CPU_SYMBOLS_H

#include "Device.h"

#include <cuda_runtime_api.h>

namespace coc {

/// A kernel or a device variable, as cuda_on_cpu/symbols.py writes it.
struct Symbol {
  /// The module's name followed by the mangled name.
  const char *Key;
  /// The variable, or a function that takes the kernel's argument array.
  void *Address;
  size_t MaxThreads;
  size_t ParameterCount;
  const size_t *ParameterSizes;
};

/// A kernel with the attributes that the program has set.
struct Kernel {
  const Symbol *Code;
  int MaxDynamicSharedBytes = DefaultSharedBytes;
  int SharedCarveout = cudaSharedmemCarveoutDefault;
};

/// The kernel that the host function \p Stub launches, or null.
Kernel *findKernel(const void *Stub);

} // namespace coc

#endif
