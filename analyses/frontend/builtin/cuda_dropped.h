#pragma clang system_header
// What CUDA 12 and 13 removed, to be included after the runtime's headers.
// The functions are templates so that a program's own definitions win.
#if defined(__CUDA__) && !defined(__HONE_CUDA_DROPPED_H)
#define __HONE_CUDA_DROPPED_H

// nvcc brings these in unasked.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#if CUDART_VERSION >= 13000
#define __HONE_RENAMED(Old, New, Parameters, ...)                              \
  template <int = 0> cudaError_t Old Parameters { return New(__VA_ARGS__); }
__HONE_RENAMED(cudaThreadSynchronize, cudaDeviceSynchronize, (), )
__HONE_RENAMED(cudaThreadExit, cudaDeviceReset, (), )
__HONE_RENAMED(cudaThreadSetLimit, cudaDeviceSetLimit,
               (cudaLimit __limit, size_t __n), __limit, __n)
__HONE_RENAMED(cudaThreadGetLimit, cudaDeviceGetLimit,
               (size_t *__n, cudaLimit __limit), __n, __limit)
__HONE_RENAMED(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig,
               (cudaFuncCache __v), __v)
__HONE_RENAMED(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig,
               (cudaFuncCache * __v), __v)
#undef __HONE_RENAMED
template <int = 0>
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
template <int = 0>
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
template <int = 0> cudaError_t cudaSetDoubleForDevice(double *);
template <int = 0> cudaError_t cudaSetDoubleForHost(double *);

struct __hone_cudaDeviceProp : cudaDeviceProp {
  int clockRate, memoryClockRate, deviceOverlap, computeMode,
      kernelExecTimeoutEnabled, maxTexture1DLinear,
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};
#define cudaDeviceProp __hone_cudaDeviceProp
#endif

#if CUDART_VERSION >= 12000
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
};
struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};
// The attributes let device code name a variable that has no __device__.
template <class __T, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
};
template <class __T, int = 1>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
};

// A normalised read gives as many floats as the element has components.
template <class __T, cudaTextureReadMode> struct __hone_texel {
  typedef __T type;
};
#define __HONE_TEXEL(T, Floats)                                                \
  template <> struct __hone_texel<T, cudaReadModeNormalizedFloat> {            \
    typedef Floats type;                                                       \
  };
#define __HONE_TEXELS(T, V)                                                    \
  __HONE_TEXEL(T, float)                                                       \
  __HONE_TEXEL(V##1, float1)                                                   \
  __HONE_TEXEL(V##2, float2) __HONE_TEXEL(V##4, float4)
__HONE_TEXEL(char, float)
__HONE_TEXELS(signed char, char)
__HONE_TEXELS(unsigned char, uchar)
__HONE_TEXELS(short, short)
__HONE_TEXELS(unsigned short, ushort)
#undef __HONE_TEXELS
#undef __HONE_TEXEL

// Reads and writes have no body, so they count as unknown code.
#define __HONE_OLD_FETCH(Name, ...)                                            \
  template <class __T, int __Shape, cudaTextureReadMode __Mode>                \
  __device__ typename __hone_texel<__T, __Mode>::type Name(                    \
      texture<__T, __Shape, __Mode>, __VA_ARGS__)
__HONE_OLD_FETCH(tex1Dfetch, int);
__HONE_OLD_FETCH(tex1D, float);
__HONE_OLD_FETCH(tex2D, float, float);
__HONE_OLD_FETCH(tex3D, float, float, float);
__HONE_OLD_FETCH(tex1DLayered, float, int);
__HONE_OLD_FETCH(tex2DLayered, float, float, int);
__HONE_OLD_FETCH(texCubemap, float, float, float);
#undef __HONE_OLD_FETCH
#define __HONE_OLD_ACCESS(Result, Name, ...)                                   \
  template <class __T, int __Shape>                                            \
  __device__ Result Name(__VA_ARGS__,                                          \
                         cudaSurfaceBoundaryMode = cudaBoundaryModeTrap)
#define __HONE_OLD_SURFACE(Name, ...)                                          \
  __HONE_OLD_ACCESS(__T, Name##read, surface<void, __Shape>, __VA_ARGS__);     \
  __HONE_OLD_ACCESS(void, Name##read, __T *, surface<void, __Shape>,           \
                    __VA_ARGS__);                                              \
  __HONE_OLD_ACCESS(void, Name##write, __T, surface<void, __Shape>, __VA_ARGS__)
__HONE_OLD_SURFACE(surf1D, int);
__HONE_OLD_SURFACE(surf2D, int, int);
__HONE_OLD_SURFACE(surf3D, int, int, int);
#undef __HONE_OLD_SURFACE
#undef __HONE_OLD_ACCESS

// Binding, in the C form (pointers) and the C++ form (references).
#define __HONE_BIND(Name, ...) template <int = 0> cudaError_t Name(__VA_ARGS__)
__HONE_BIND(cudaBindTexture, size_t *, const textureReference *, const void *,
            const cudaChannelFormatDesc *, size_t = ~0u);
__HONE_BIND(cudaBindTexture, size_t *, const textureReference &, const void *,
            const cudaChannelFormatDesc &, size_t = ~0u);
__HONE_BIND(cudaBindTexture, size_t *, const textureReference &, const void *,
            size_t = ~0u);
__HONE_BIND(cudaBindTexture2D, size_t *, const textureReference *, const void *,
            const cudaChannelFormatDesc *, size_t, size_t, size_t);
__HONE_BIND(cudaBindTexture2D, size_t *, const textureReference &, const void *,
            const cudaChannelFormatDesc &, size_t, size_t, size_t);
__HONE_BIND(cudaBindTexture2D, size_t *, const textureReference &, const void *,
            size_t, size_t, size_t);
#define __HONE_BIND_ARRAY(Name, Reference)                                     \
  __HONE_BIND(Name, const Reference *, cudaArray_const_t,                      \
              const cudaChannelFormatDesc *);                                  \
  __HONE_BIND(Name, const Reference &, cudaArray_const_t,                      \
              const cudaChannelFormatDesc &);                                  \
  __HONE_BIND(Name, const Reference &, cudaArray_const_t)
__HONE_BIND_ARRAY(cudaBindTextureToArray, textureReference);
__HONE_BIND_ARRAY(cudaBindSurfaceToArray, surfaceReference);
__HONE_BIND(cudaUnbindTexture, const textureReference *);
__HONE_BIND(cudaUnbindTexture, const textureReference &);
__HONE_BIND(cudaGetTextureReference, const textureReference **, const void *);
#undef __HONE_BIND_ARRAY
#undef __HONE_BIND

// Intrinsics that could once be spelled without their underscores.
#define __HONE_BARE(Name, Intrinsic, Result, T)                                \
  template <int = 0> __device__ Result Name(T __x) { return Intrinsic(__x); }
__HONE_BARE(saturate, __saturatef, float, float)
__HONE_BARE(int_as_float, __int_as_float, float, int)
__HONE_BARE(float_as_int, __float_as_int, int, float)
#undef __HONE_BARE
#endif

#endif
