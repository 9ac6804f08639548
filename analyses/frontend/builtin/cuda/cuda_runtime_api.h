// The commonly used functions of CUDA's runtime API.
#pragma once
#include <hone_cuda_types.h>

#ifdef __cplusplus
#define __HONE_OR(Default) = Default
extern "C" {
#else
#define __HONE_OR(Default)
#endif
#define __HONE_STREAM cudaStream_t __stream __HONE_OR(0)

const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);
cudaError_t cudaGetLastError(void), cudaPeekAtLastError(void);

// Devices.
cudaError_t cudaDeviceSynchronize(void), cudaDeviceReset(void),
    cudaGetDeviceCount(int *), cudaGetDevice(int *), cudaSetDevice(int),
    cudaGetDeviceFlags(unsigned *), cudaSetDeviceFlags(unsigned),
    cudaChooseDevice(int *, const struct cudaDeviceProp *),
    cudaGetDeviceProperties(struct cudaDeviceProp *, int),
    cudaDeviceGetAttribute(int *, enum cudaDeviceAttr, int),
    cudaDeviceGetLimit(size_t *, enum cudaLimit),
    cudaDeviceSetLimit(enum cudaLimit, size_t),
    cudaDeviceGetCacheConfig(enum cudaFuncCache *),
    cudaDeviceSetCacheConfig(enum cudaFuncCache),
    cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig),
    cudaDeviceGetStreamPriorityRange(int *, int *),
    cudaDeviceGetPCIBusId(char *, int, int),
    cudaDeviceCanAccessPeer(int *, int, int),
    cudaDeviceEnablePeerAccess(int, unsigned), cudaDeviceDisablePeerAccess(int),
    cudaDriverGetVersion(int *), cudaRuntimeGetVersion(int *),
    cudaProfilerStart(void), cudaProfilerStop(void);

// Allocation.
cudaError_t cudaMalloc(void **, size_t), cudaMallocHost(void **, size_t),
    cudaHostAlloc(void **, size_t, unsigned),
    cudaMallocManaged(void **, size_t, unsigned __flags __HONE_OR(1)),
    cudaMallocAsync(void **, size_t, cudaStream_t),
    cudaMallocPitch(void **, size_t *, size_t, size_t),
    cudaMalloc3D(struct cudaPitchedPtr *, struct cudaExtent), cudaFree(void *),
    cudaFreeHost(void *), cudaFreeAsync(void *, cudaStream_t),
    cudaHostRegister(void *, size_t, unsigned), cudaHostUnregister(void *),
    cudaHostGetDevicePointer(void **, void *, unsigned),
    cudaMemGetInfo(size_t *, size_t *),
    cudaPointerGetAttributes(struct cudaPointerAttributes *, const void *),
    cudaMemAdvise(const void *, size_t, enum cudaMemoryAdvise,
                  struct cudaMemLocation),
    cudaMemPrefetchAsync(const void *, size_t, struct cudaMemLocation, unsigned,
                         __HONE_STREAM);

// The driver API: a way to look its functions up, and one that is often used.
cudaError_t cudaGetDriverEntryPointByVersion(
    const char *, void **, unsigned, unsigned long long,
    enum cudaDriverEntryPointQueryResult *__found __HONE_OR(0));
#define cuMemGetInfo cuMemGetInfo_v2
CUresult cuMemGetInfo(size_t *, size_t *);

// Copies and fills, each of which has a twin that takes a stream.
#define __HONE_TWINS(Name, ...)                                                \
  cudaError_t Name(__VA_ARGS__), Name##Async(__VA_ARGS__, __HONE_STREAM)
__HONE_TWINS(cudaMemcpy, void *, const void *, size_t, enum cudaMemcpyKind);
__HONE_TWINS(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t, size_t,
             enum cudaMemcpyKind);
__HONE_TWINS(cudaMemcpy3D, const struct cudaMemcpy3DParms *);
__HONE_TWINS(cudaMemcpyPeer, void *, int, const void *, int, size_t);
__HONE_TWINS(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void *,
             size_t, enum cudaMemcpyKind);
__HONE_TWINS(cudaMemcpyFromArray, void *, cudaArray_const_t, size_t, size_t,
             size_t, enum cudaMemcpyKind);
__HONE_TWINS(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void *,
             size_t, size_t, size_t, enum cudaMemcpyKind);
__HONE_TWINS(cudaMemcpy2DFromArray, void *, size_t, cudaArray_const_t, size_t,
             size_t, size_t, size_t, enum cudaMemcpyKind);
__HONE_TWINS(cudaMemset, void *, int, size_t);
__HONE_TWINS(cudaMemset2D, void *, size_t, int, size_t, size_t);
__HONE_TWINS(cudaMemset3D, struct cudaPitchedPtr, int, struct cudaExtent);

// Symbols.
cudaError_t cudaGetSymbolAddress(void **, const void *),
    cudaGetSymbolSize(size_t *, const void *),
    cudaMemcpyToSymbol(
        const void *, const void *, size_t, size_t __offset __HONE_OR(0),
        enum cudaMemcpyKind __kind __HONE_OR(cudaMemcpyHostToDevice)),
    cudaMemcpyFromSymbol(
        void *, const void *, size_t, size_t __offset __HONE_OR(0),
        enum cudaMemcpyKind __kind __HONE_OR(cudaMemcpyDeviceToHost)),
    cudaMemcpyToSymbolAsync(const void *, const void *, size_t, size_t,
                            enum cudaMemcpyKind, __HONE_STREAM),
    cudaMemcpyFromSymbolAsync(void *, const void *, size_t, size_t,
                              enum cudaMemcpyKind, __HONE_STREAM);

// Streams, events and graphs.
cudaError_t cudaStreamCreate(cudaStream_t *),
    cudaStreamCreateWithFlags(cudaStream_t *, unsigned),
    cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int),
    cudaStreamDestroy(cudaStream_t), cudaStreamQuery(cudaStream_t),
    cudaStreamSynchronize(cudaStream_t),
    cudaStreamWaitEvent(cudaStream_t, cudaEvent_t,
                        unsigned __flags __HONE_OR(0)),
    cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void *, unsigned),
    cudaStreamAttachMemAsync(cudaStream_t, void *, size_t __size __HONE_OR(0),
                             unsigned __flags __HONE_OR(4)),
    cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void *),
    cudaEventCreate(cudaEvent_t *),
    cudaEventCreateWithFlags(cudaEvent_t *, unsigned),
    cudaEventDestroy(cudaEvent_t), cudaEventQuery(cudaEvent_t),
    cudaEventRecord(cudaEvent_t, __HONE_STREAM),
    cudaEventSynchronize(cudaEvent_t),
    cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t),
    cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode),
    cudaStreamEndCapture(cudaStream_t, cudaGraph_t *),
    cudaStreamIsCapturing(cudaStream_t, enum cudaStreamCaptureStatus *),
    cudaGraphCreate(cudaGraph_t *, unsigned), cudaGraphDestroy(cudaGraph_t),
    cudaGraphGetNodes(cudaGraph_t, cudaGraphNode_t *, size_t *),
    cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t,
                         unsigned long long __flags __HONE_OR(0)),
    cudaGraphInstantiateWithFlags(cudaGraphExec_t *, cudaGraph_t,
                                  unsigned long long __flags __HONE_OR(0)),
    cudaGraphLaunch(cudaGraphExec_t, cudaStream_t),
    cudaGraphExecDestroy(cudaGraphExec_t);

// Kernels.
cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                             cudaStream_t),
    cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t,
                                cudaStream_t),
    cudaFuncGetAttributes(struct cudaFuncAttributes *, const void *),
    cudaFuncSetAttribute(const void *, enum cudaFuncAttribute, int),
    cudaFuncSetCacheConfig(const void *, enum cudaFuncCache),
    cudaFuncSetSharedMemConfig(const void *, enum cudaSharedMemConfig),
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int,
                                                  size_t);

// Arrays, textures and surfaces.
struct cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int,
                                                   enum cudaChannelFormatKind);
cudaError_t cudaMallocArray(cudaArray_t *, const struct cudaChannelFormatDesc *,
                            size_t, size_t __height __HONE_OR(0),
                            unsigned __flags __HONE_OR(0)),
    cudaMalloc3DArray(cudaArray_t *, const struct cudaChannelFormatDesc *,
                      struct cudaExtent, unsigned __flags __HONE_OR(0)),
    cudaFreeArray(cudaArray_t),
    cudaCreateTextureObject(cudaTextureObject_t *,
                            const struct cudaResourceDesc *,
                            const struct cudaTextureDesc *,
                            const struct cudaResourceViewDesc *),
    cudaDestroyTextureObject(cudaTextureObject_t),
    cudaCreateSurfaceObject(cudaSurfaceObject_t *,
                            const struct cudaResourceDesc *),
    cudaDestroySurfaceObject(cudaSurfaceObject_t);

#ifdef __cplusplus
}
#endif
