// The C++ overloads of the runtime API, which forward to its C functions.
#pragma once

#define __HONE_FORWARD(Name, Parameters, ...)                                  \
  template <class __T> static inline cudaError_t Name Parameters {             \
    return ::Name(__VA_ARGS__);                                                \
  }

__HONE_FORWARD(cudaMalloc, (__T * *__p, size_t __n), (void **)__p, __n)
__HONE_FORWARD(cudaHostAlloc, (__T * *__p, size_t __n, unsigned __flags),
               (void **)__p, __n, __flags)
__HONE_FORWARD(cudaMallocManaged,
               (__T * *__p, size_t __n, unsigned __flags = 1), (void **)__p,
               __n, __flags)
__HONE_FORWARD(cudaMallocAsync, (__T * *__p, size_t __n, cudaStream_t __s),
               (void **)__p, __n, __s)
__HONE_FORWARD(cudaMallocPitch,
               (__T * *__p, size_t *__pitch, size_t __x, size_t __y),
               (void **)__p, __pitch, __x, __y)
__HONE_FORWARD(cudaHostGetDevicePointer,
               (__T * *__p, void *__host, unsigned __flags), (void **)__p,
               __host, __flags)
static inline cudaError_t cudaMallocHost(void **__p, size_t __n,
                                         unsigned __flags) {
  return ::cudaHostAlloc(__p, __n, __flags);
}
__HONE_FORWARD(cudaMallocHost, (__T * *__p, size_t __n, unsigned __flags = 0),
               (void **)__p, __n, __flags)

__HONE_FORWARD(cudaGetSymbolAddress, (void **__p, const __T &__v), __p,
               (const void *)&__v)
__HONE_FORWARD(cudaGetSymbolSize, (size_t *__n, const __T &__v), __n,
               (const void *)&__v)
__HONE_FORWARD(cudaMemcpyToSymbol,
               (const __T &__v, const void *__p, size_t __n, size_t __at = 0,
                cudaMemcpyKind __kind = cudaMemcpyHostToDevice),
               (const void *)&__v, __p, __n, __at, __kind)
__HONE_FORWARD(cudaMemcpyFromSymbol,
               (void *__p, const __T &__v, size_t __n, size_t __at = 0,
                cudaMemcpyKind __kind = cudaMemcpyDeviceToHost),
               __p, (const void *)&__v, __n, __at, __kind)
__HONE_FORWARD(cudaMemcpyToSymbolAsync,
               (const __T &__v, const void *__p, size_t __n, size_t __at = 0,
                cudaMemcpyKind __kind = cudaMemcpyHostToDevice,
                cudaStream_t __s = 0),
               (const void *)&__v, __p, __n, __at, __kind, __s)
__HONE_FORWARD(cudaMemcpyFromSymbolAsync,
               (void *__p, const __T &__v, size_t __n, size_t __at = 0,
                cudaMemcpyKind __kind = cudaMemcpyDeviceToHost,
                cudaStream_t __s = 0),
               __p, (const void *)&__v, __n, __at, __kind, __s)

#define __HONE_LAUNCHER(Name)                                                  \
  __HONE_FORWARD(Name,                                                         \
                 (__T * __f, dim3 __grid, dim3 __block, void **__args,         \
                  size_t __n = 0, cudaStream_t __s = 0),                       \
                 (const void *)__f, __grid, __block, __args, __n, __s)
__HONE_LAUNCHER(cudaLaunchKernel)
__HONE_LAUNCHER(cudaLaunchCooperativeKernel)
__HONE_FORWARD(cudaFuncGetAttributes, (cudaFuncAttributes * __a, __T *__f), __a,
               (const void *)__f)
__HONE_FORWARD(cudaFuncSetAttribute,
               (__T * __f, cudaFuncAttribute __a, int __v), (const void *)__f,
               __a, __v)
__HONE_FORWARD(cudaFuncSetCacheConfig, (__T * __f, cudaFuncCache __v),
               (const void *)__f, __v)
__HONE_FORWARD(cudaFuncSetSharedMemConfig, (__T * __f, cudaSharedMemConfig __v),
               (const void *)__f, __v)
__HONE_FORWARD(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
               (int *__blocks, __T __f, int __threads, size_t __n), __blocks,
               (const void *)__f, __threads, __n)
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *, int *, const void *,
                                               size_t, int);
__HONE_FORWARD(cudaOccupancyMaxPotentialBlockSize,
               (int *__grid, int *__block, __T __f, size_t __n = 0,
                int __limit = 0),
               __grid, __block, (const void *)__f, __n, __limit)

static inline cudaError_t cudaEventCreate(cudaEvent_t *__e, unsigned __flags) {
  return ::cudaEventCreateWithFlags(__e, __flags);
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t,
                                 cudaGraphNode_t *, char *, size_t);
template <class __T> cudaChannelFormatDesc cudaCreateChannelDesc();
