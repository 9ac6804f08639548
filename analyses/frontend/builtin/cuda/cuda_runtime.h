// Stands in for the CUDA toolkit: enough to parse and lower, never to link.
#ifndef __HONE_CUDA_RUNTIME_H
#define __HONE_CUDA_RUNTIME_H

#ifdef __CUDA__
// Must precede <cmath>, whose constexpr functions would claim the device too.
#include <__clang_cuda_math_forward_declares.h>
// Must precede libstdc++, which then does without __float128.
#define __CUDACC__
#include <climits>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <memory.h>
#include <string.h>
#endif

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C++" {
#include <hone_cuda_overloads.h>
#include <utility>
}
#endif

#ifdef __CUDA__
#include <hone_cuda_device.h>
#endif

#endif
