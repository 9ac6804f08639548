// Copies and fills that the host asks for.

#include "Memory.h"
#include "Report.h"
#include "Streams.h"

#include <cstring>

using namespace coc;

static bool isOnDevice(const void *Address) {
  cudaMemoryType Type = findAllocation(Address).Type;
  return Type == cudaMemoryTypeDevice || Type == cudaMemoryTypeManaged;
}

static bool isDeviceToHost(const void *To, const void *From,
                           cudaMemcpyKind Kind) {
  if (Kind == cudaMemcpyDefault)
    return isOnDevice(From) && !isOnDevice(To);
  return Kind == cudaMemcpyDeviceToHost;
}

cudaError_t cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                         size_t FromPitch, size_t Width, size_t Height,
                         cudaMemcpyKind Kind) {
  DeviceAccess Access;
  bool Digested = isDeviceToHost(To, From, Kind);
  for (size_t Row = 0; Row < Height; ++Row) {
    char *Target = static_cast<char *>(To) + Row * ToPitch;
    std::memmove(Target, static_cast<const char *>(From) + Row * FromPitch,
                 Width);
    if (Digested)
      addToDigest(Target, Width);
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       cudaMemcpyKind Kind) {
  return cudaMemcpy2D(To, Size, From, Size, Size, 1, Kind);
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            cudaMemcpyKind Kind, cudaStream_t Stream) {
  requireNoCapture(Stream);
  return cudaMemcpy(To, From, Size, Kind);
}

cudaError_t cudaMemcpyToSymbol(const void *Shadow, const void *From,
                               size_t Size, size_t Offset,
                               cudaMemcpyKind Kind) {
  void *Variable = nullptr;
  if (cudaError_t Error = cudaGetSymbolAddress(&Variable, Shadow))
    return Error;
  return cudaMemcpy(static_cast<char *>(Variable) + Offset, From, Size, Kind);
}

cudaError_t cudaMemcpyFromSymbol(void *To, const void *Shadow, size_t Size,
                                 size_t Offset, cudaMemcpyKind Kind) {
  void *Variable = nullptr;
  if (cudaError_t Error = cudaGetSymbolAddress(&Variable, Shadow))
    return Error;
  return cudaMemcpy(To, static_cast<char *>(Variable) + Offset, Size, Kind);
}

cudaError_t cudaMemset(void *To, int Byte, size_t Size) {
  DeviceAccess Access;
  std::memset(To, Byte, Size);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *To, int Byte, size_t Size,
                            cudaStream_t Stream) {
  requireNoCapture(Stream);
  return cudaMemset(To, Byte, Size);
}
