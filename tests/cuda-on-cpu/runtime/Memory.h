#ifndef CUDA_ON_CPU_MEMORY_H
#define CUDA_ON_CPU_MEMORY_H

#include <cuda_runtime_api.h>

namespace coc {

/// A block from an allocation call, or a device variable.
struct Allocation {
  char *Begin = nullptr;
  size_t Size = 0;
  cudaMemoryType Type = cudaMemoryTypeUnregistered;

  explicit operator bool() const { return Begin != nullptr; }
};

/// The allocation that holds the byte at \p Address, or else an empty one.
Allocation findAllocation(const void *Address);

/// Makes a device variable known to findAllocation.
void addVariable(void *Address, size_t Size);

/// Whether \p Address lies among the allocations or the __device__ variables.
bool isGlobalMemory(const char *Address);

/// Maps zeroed pages, which take no memory until they are touched.
char *mapPages(size_t Size);

/// Device memory is accessible only while one of these exists, so that host
/// code faults on it. They do not nest.
class DeviceAccess {
public:
  DeviceAccess();
  ~DeviceAccess();
  DeviceAccess(const DeviceAccess &) = delete;
  DeviceAccess &operator=(const DeviceAccess &) = delete;
};

} // namespace coc

#endif
