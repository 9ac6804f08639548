// CUDA's attributes and vector types, for C, C++ and CUDA.
#pragma once

#ifdef __CUDA__
#define __HONE_CUDA_ONLY(...) __attribute__((__VA_ARGS__))
#else
#define __HONE_CUDA_ONLY(...)
#endif
#define __host__ __HONE_CUDA_ONLY(host)
#define __device__ __HONE_CUDA_ONLY(device)
#define __global__ __HONE_CUDA_ONLY(global)
#define __shared__ __HONE_CUDA_ONLY(shared)
#define __constant__ __HONE_CUDA_ONLY(constant)
// Clang ignores this attribute outside HIP, with the toolkit too.
#define __managed__ __HONE_CUDA_ONLY(managed)
#define __grid_constant__ __HONE_CUDA_ONLY(grid_constant)
#define __launch_bounds__(...) __HONE_CUDA_ONLY(launch_bounds(__VA_ARGS__))
#define __cluster_dims__(...) __HONE_CUDA_ONLY(cluster_dims(__VA_ARGS__))
#define __maxnreg__(n)
#define __inline_hint__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define CUDARTAPI
#define CUDART_CB

#define __HONE_BOTH static __inline__ __host__ __device__
#define __HONE_VECTOR(V, Align, Members, Parameters, ...)                      \
  typedef struct __align__(Align) V {                                          \
    Members;                                                                   \
  } V;                                                                         \
  __HONE_BOTH V make_##V Parameters {                                          \
    V __v = {__VA_ARGS__};                                                     \
    return __v;                                                                \
  }
#define __HONE_VECTOR4(V, T, Align)                                            \
  __HONE_VECTOR(V, Align, T x; T y; T z;                                       \
                T w, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
#define __HONE_VECTORS(V, T)                                                   \
  __HONE_VECTOR(V##1, sizeof(T), T x, (T __x), __x)                            \
  __HONE_VECTOR(V##2, 2 * sizeof(T), T x; T y, (T __x, T __y), __x, __y)       \
  __HONE_VECTOR(V##3, sizeof(T), T x; T y;                                     \
                T z, (T __x, T __y, T __z), __x, __y, __z)                     \
  __HONE_VECTOR4(V##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define __HONE_WIDE_VECTORS(V, T)                                              \
  __HONE_VECTORS(V, T)                                                         \
  __HONE_VECTOR4(V##4_16a, T, 16) __HONE_VECTOR4(V##4_32a, T, 32)
__HONE_VECTORS(char, signed char)
__HONE_VECTORS(uchar, unsigned char)
__HONE_VECTORS(short, short)
__HONE_VECTORS(ushort, unsigned short)
__HONE_VECTORS(int, int)
__HONE_VECTORS(uint, unsigned)
__HONE_VECTORS(float, float)
__HONE_WIDE_VECTORS(long, long)
__HONE_WIDE_VECTORS(ulong, unsigned long)
__HONE_WIDE_VECTORS(longlong, long long)
__HONE_WIDE_VECTORS(ulonglong, unsigned long long)
__HONE_WIDE_VECTORS(double, double)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
#if __cplusplus >= 201103L
#define __HONE_MEMBER __host__ __device__ constexpr
#else
#define __HONE_MEMBER __host__ __device__
#endif
  __HONE_MEMBER dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __HONE_MEMBER dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __HONE_MEMBER operator uint3() const { return (uint3){x, y, z}; }
#endif
} dim3;
