// Kernel launches, and the attributes that limit them.

#include "Device.h"
#include "Errors.h"
#include "Streams.h"
#include "Symbols.h"
#include "Threads.h"

#include <vector>

using namespace coc;

namespace {

/// What stands between <<< and >>>.
struct Configuration {
  dim3 Grid;
  dim3 Block;
  size_t SharedBytes;
  cudaStream_t Stream;
};

} // namespace

/// A stack, because evaluating a launch's arguments can launch other kernels.
static auto &pendingConfigurations() {
  [[clang::no_destroy]] static std::vector<Configuration> Pending;
  return Pending;
}

static bool fits(dim3 Shape, unsigned MaxX, unsigned MaxY, unsigned MaxZ) {
  return Shape.x >= 1 && Shape.x <= MaxX && Shape.y >= 1 && Shape.y <= MaxY &&
         Shape.z >= 1 && Shape.z <= MaxZ;
}

static cudaError_t checkLimits(const Kernel &Target, dim3 Grid, dim3 Block,
                               size_t SharedBytes) {
  unsigned Threads = Block.x * Block.y * Block.z;
  if (!fits(Grid, MaxGridWidth, MaxGridHeightAndDepth, MaxGridHeightAndDepth) ||
      !fits(Block, MaxThreadsPerBlock, MaxThreadsPerBlock, MaxBlockDepth) ||
      Threads > MaxThreadsPerBlock)
    return cudaErrorInvalidConfiguration;
  if (SharedBytes > size_t(Target.MaxDynamicSharedBytes) ||
      Threads > Target.Code->MaxThreads)
    return cudaErrorInvalidValue;
  return cudaSuccess;
}

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t SharedBytes,
                                     cudaStream_t Stream) {
  pendingConfigurations().push_back({Grid, Block, SharedBytes, Stream});
  return 0;
}

void __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *SharedBytes,
                                cudaStream_t *Stream) {
  const Configuration &Top = pendingConfigurations().back();
  *Grid = Top.Grid;
  *Block = Top.Block;
  *SharedBytes = Top.SharedBytes;
  *Stream = Top.Stream;
  pendingConfigurations().pop_back();
}

} // extern "C"

cudaError_t cudaLaunchKernel(const void *Stub, dim3 Grid, dim3 Block,
                             void **Arguments, size_t SharedBytes,
                             cudaStream_t Stream) {
  const Kernel *Target = findKernel(Stub);
  if (!Target)
    return fail(cudaErrorInvalidDeviceFunction);
  if (cudaError_t Error = checkLimits(*Target, Grid, Block, SharedBytes))
    return fail(Error);
  submit({Target->Code, Grid, Block}, Arguments, Stream);
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *Stub, cudaFuncAttribute Attribute,
                                 int Value) {
  Kernel *Target = findKernel(Stub);
  if (!Target)
    return fail(cudaErrorInvalidDeviceFunction);
  if (Attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    if (Value < 0 || Value > MaxSharedBytes)
      return fail(cudaErrorInvalidValue);
    Target->MaxDynamicSharedBytes = Value;
  } else if (Attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    if (Value < cudaSharedmemCarveoutDefault ||
        Value > cudaSharedmemCarveoutMaxShared)
      return fail(cudaErrorInvalidValue);
    Target->SharedCarveout = Value;
  }
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Result,
                                  const void *Stub) {
  const Kernel *Target = findKernel(Stub);
  if (!Target)
    return fail(cudaErrorInvalidDeviceFunction);
  *Result = {};
  Result->maxThreadsPerBlock = Target->Code->MaxThreads;
  Result->maxDynamicSharedSizeBytes = Target->MaxDynamicSharedBytes;
  Result->preferredShmemCarveout = Target->SharedCarveout;
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) {
  return cudaSuccess;
}
