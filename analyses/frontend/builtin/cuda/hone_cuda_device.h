// What device code may call: Clang's own CUDA headers, and what they leave out.
#pragma once
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
// These build on the declarations above, and each on the one before it.
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#define __HONE_DEVICE static inline __device__

#define __HONE_INDEX(Name)                                                     \
  __device__ inline __cuda_builtin_##Name##_t::operator dim3() const {         \
    return dim3(x, y, z);                                                      \
  }                                                                            \
  __device__ inline __cuda_builtin_##Name##_t::operator uint3() const {        \
    return {x, y, z};                                                          \
  }
__HONE_INDEX(threadIdx)
__HONE_INDEX(blockIdx)
__HONE_INDEX(blockDim)
__HONE_INDEX(gridDim)

extern "C" {
// Clang lowers <<<...>>> to this call, and printf to vprintf.
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *,
                             size_t);
__HONE_DEVICE void __assert_fail(const char *__what, const char *__file,
                                 unsigned __line, const char *__function) {
  __assertfail(__what, __file, __line, __function, 1);
}
}
namespace std {
__HONE_DEVICE void *malloc(size_t __n) { return ::malloc(__n); }
__HONE_DEVICE void free(void *__p) { ::free(__p); }
} // namespace std

// Atomics, in three scopes. Clang names them by a prefix for the type.
#define __HONE_ATOMIC(Op, Call, T, Parameters, ...)                            \
  __HONE_DEVICE T atomic##Op Parameters { return Call(__p, __VA_ARGS__); }     \
  __HONE_DEVICE T atomic##Op##_block Parameters {                              \
    return Call##_block(__p, __VA_ARGS__);                                     \
  }                                                                            \
  __HONE_DEVICE T atomic##Op##_system Parameters {                             \
    return Call##_system(__p, __VA_ARGS__);                                    \
  }
#define __HONE_UPDATE(Op, Prefix, T)                                           \
  __HONE_ATOMIC(Op, Prefix##Atomic##Op, T, (T * __p, T __v), __v)
#define __HONE_UPDATES(Op, Prefix, T)                                          \
  __HONE_UPDATE(Op, __i, int)                                                  \
  __HONE_UPDATE(Op, __u, unsigned)                                             \
  __HONE_UPDATE(Op, __ull, unsigned long long)                                 \
  __HONE_UPDATE(Op, Prefix, T)
#define __HONE_CAS(Prefix, T)                                                  \
  __HONE_ATOMIC(CAS, Prefix##AtomicCAS, T, (T * __p, T __old, T __v), __old,   \
                __v)
__HONE_UPDATES(Add, __f, float)
__HONE_UPDATES(Exch, __f, float)
__HONE_UPDATES(Min, __ill, long long)
__HONE_UPDATES(Max, __ill, long long)
__HONE_UPDATES(And, __ll, long long)
__HONE_UPDATES(Or, __ll, long long)
__HONE_UPDATES(Xor, __ll, long long)
__HONE_UPDATE(Add, __d, double)
__HONE_UPDATE(Inc, __u, unsigned)
__HONE_UPDATE(Dec, __u, unsigned)
__HONE_ATOMIC(Sub, __iAtomicAdd, int, (int *__p, int __v), -__v)
__HONE_ATOMIC(Sub, __uAtomicAdd, unsigned, (unsigned *__p, unsigned __v), -__v)
__HONE_CAS(__i, int)
__HONE_CAS(__u, unsigned)
__HONE_CAS(__ull, unsigned long long)

// min and max beyond Clang's pair for int. Mixed operands convert as in a sum.
#define __HONE_EXTREMA(A, B, Min, Max)                                         \
  __HONE_DEVICE decltype((A)0 + (B)0) min(A __a, B __b) {                      \
    return Min(__a, __b);                                                      \
  }                                                                            \
  __HONE_DEVICE decltype((A)0 + (B)0) max(A __a, B __b) {                      \
    return Max(__a, __b);                                                      \
  }
#define __HONE_MIXED_EXTREMA(A, B, Min, Max)                                   \
  __HONE_EXTREMA(A, B, Min, Max)                                               \
  __HONE_EXTREMA(B, A, Min, Max) __HONE_EXTREMA(B, B, Min, Max)
__HONE_EXTREMA(long, long, llmin, llmax)
__HONE_EXTREMA(long long, long long, llmin, llmax)
__HONE_EXTREMA(float, float, fminf, fmaxf)
__HONE_MIXED_EXTREMA(int, unsigned, umin, umax)
__HONE_MIXED_EXTREMA(long, unsigned long, ullmin, ullmax)
__HONE_MIXED_EXTREMA(long long, unsigned long long, ullmin, ullmax)
__HONE_MIXED_EXTREMA(float, double, __nv_fmin, __nv_fmax)

// The overloads for float that Clang leaves to the toolkit: f calls ff.
#define __HONE_FLOAT(Name, Parameters, ...)                                    \
  __HONE_DEVICE auto Name Parameters->decltype(Name##f(__VA_ARGS__)) {         \
    return Name##f(__VA_ARGS__);                                               \
  }
#define __HONE_UNARY(Name) __HONE_FLOAT(Name, (float __x), __x)
#define __HONE_BINARY(Name) __HONE_FLOAT(Name, (float __x, float __y), __x, __y)
// These are not in the host's C library either.
#define __HONE_EXTRA(Name)                                                     \
  __HONE_UNARY(Name) extern "C" double Name(double) noexcept;                  \
  extern "C" float Name##f(float) noexcept;                                    \
  static inline float Name(float __x) { return Name##f(__x); }
#define __HONE_EACH(Do, A, B, C, D) Do(A) Do(B) Do(C) Do(D)
__HONE_EACH(__HONE_UNARY, exp2, exp10, expm1, cbrt)
__HONE_EACH(__HONE_UNARY, log2, log1p, logb, ilogb)
__HONE_EACH(__HONE_UNARY, acosh, asinh, atanh, trunc)
__HONE_EACH(__HONE_UNARY, erf, erfc, lgamma, tgamma)
__HONE_EACH(__HONE_UNARY, round, lround, llround, nearbyint)
__HONE_EACH(__HONE_UNARY, rint, lrint, llrint, cyl_bessel_i0)
__HONE_EACH(__HONE_UNARY, j0, j1, y0, y1)
__HONE_UNARY(cyl_bessel_i1)
__HONE_EACH(__HONE_BINARY, fmin, fmax, fdim, hypot)
__HONE_BINARY(copysign)
__HONE_BINARY(nextafter)
__HONE_BINARY(remainder)
__HONE_EACH(__HONE_EXTRA, rsqrt, rcbrt, sinpi, cospi)
__HONE_EACH(__HONE_EXTRA, erfinv, erfcinv, normcdf, normcdfinv)
__HONE_EXTRA(erfcx)
__HONE_FLOAT(fma, (float __x, float __y, float __z), __x, __y, __z)
__HONE_FLOAT(remquo, (float __x, float __y, int *__q), __x, __y, __q)
__HONE_FLOAT(scalbn, (float __x, int __n), __x, __n)
__HONE_FLOAT(scalbln, (float __x, long __n), __x, __n)
__HONE_FLOAT(jn, (int __n, float __x), __n, __x)
__HONE_FLOAT(yn, (int __n, float __x), __n, __x)
__HONE_FLOAT(sincos, (float __x, float *__s, float *__c), __x, __s, __c)
__HONE_FLOAT(sincospi, (float __x, float *__s, float *__c), __x, __s, __c)

__device__ int __dp4a(int, int, int), __dp4a(char4, char4, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned),
    __dp4a(uchar4, uchar4, unsigned);

// Address spaces. The tests are const so that __builtin_assume accepts them.
#define __HONE_SPACE(Test, Space, Number, Builtin)                             \
  __HONE_DEVICE __attribute__((const)) unsigned Test(const void *__p) {        \
    return Builtin(__p);                                                       \
  }                                                                            \
  __HONE_DEVICE size_t __cvta_generic_to_##Space(const void *__p) {            \
    return (size_t)(void __attribute__((address_space(Number))) *)__p;         \
  }                                                                            \
  __HONE_DEVICE void *__cvta_##Space##_to_generic(size_t __p) {                \
    return (void *)(void __attribute__((address_space(Number))) *)__p;         \
  }
__HONE_SPACE(__isGlobal, global, 1, __nvvm_isspacep_global)
__HONE_SPACE(__isShared, shared, 3, __nvvm_isspacep_shared)
__HONE_SPACE(__isConstant, constant, 4, __nvvm_isspacep_const)
__HONE_SPACE(__isLocal, local, 5, __nvvm_isspacep_local)

// A kernel must not write what it fetches, so a texture is as good as constant.
#define __HONE_FETCH(Name, ...)                                                \
  template <class __T>                                                         \
  __attribute__((const)) __device__ __T Name(cudaTextureObject_t,              \
                                             __VA_ARGS__);                     \
  template <class __T>                                                         \
  __device__ void Name(__T *, cudaTextureObject_t, __VA_ARGS__)
__HONE_FETCH(tex1Dfetch, int);
__HONE_FETCH(tex1D, float);
__HONE_FETCH(tex2D, float, float);
__HONE_FETCH(tex3D, float, float, float);
__HONE_FETCH(tex1DLayered, float, int);
__HONE_FETCH(tex2DLayered, float, float, int);
// Surfaces have no body, so they count as unknown code.
#define __HONE_SURFACE(Name, ...)                                              \
  template <class __T>                                                         \
  __device__ __T Name##read(cudaSurfaceObject_t, __VA_ARGS__,                  \
                            cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);   \
  template <class __T>                                                         \
  __device__ void Name##read(__T *, cudaSurfaceObject_t, __VA_ARGS__,          \
                             cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);  \
  template <class __T>                                                         \
  __device__ void Name##write(__T, cudaSurfaceObject_t, __VA_ARGS__,           \
                              cudaSurfaceBoundaryMode = cudaBoundaryModeTrap)
__HONE_SURFACE(surf1D, int);
__HONE_SURFACE(surf2D, int, int);
__HONE_SURFACE(surf3D, int, int, int);

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <__clang_cuda_intrinsics.h>
