// The one device.

#include "Device.h"

#include <cstring>
#include <cuda_runtime_api.h>

using namespace coc;

cudaError_t cudaGetDeviceCount(int *Count) {
  *Count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *Device) {
  *Device = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Properties, int) {
  *Properties = {};
  std::strcpy(Properties->name, "cuda-on-cpu");
  Properties->major = 9;
  Properties->multiProcessorCount = 4;
  Properties->warpSize = WarpSize;
  Properties->maxThreadsPerBlock = MaxThreadsPerBlock;
  Properties->sharedMemPerBlock = DefaultSharedBytes;
  Properties->sharedMemPerBlockOptin = MaxSharedBytes;
  Properties->totalGlobalMem = DeviceMemoryBytes;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaDeviceReset() { return cudaSuccess; }
