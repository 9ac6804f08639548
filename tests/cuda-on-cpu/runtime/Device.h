#ifndef CUDA_ON_CPU_DEVICE_H
#define CUDA_ON_CPU_DEVICE_H

#include <cstddef>

namespace coc {

constexpr unsigned WarpSize = 32;
constexpr unsigned MaxThreadsPerBlock = 1024;
constexpr unsigned MaxBlockDepth = 64;
constexpr unsigned MaxGridWidth = 0x7fffffff;
constexpr unsigned MaxGridHeightAndDepth = 65535;

/// The dynamic shared memory that a kernel may use without and with opting in.
constexpr int DefaultSharedBytes = 48 << 10;
constexpr int MaxSharedBytes = 227 << 10;

constexpr size_t DeviceMemoryBytes = size_t(16) << 30;

} // namespace coc

#endif
