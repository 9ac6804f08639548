#ifndef CUDA_ON_CPU_REPORT_H
#define CUDA_ON_CPU_REPORT_H

#include <cstddef>

namespace coc {

void countLaunch();
void countAllocationQuery();

/// Adds bytes that were copied from the device to the host to the digest.
void addToDigest(const char *Bytes, size_t Size);

} // namespace coc

#endif
