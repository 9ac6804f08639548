// The constants, handles and records of CUDA's runtime API.
#pragma once
#include <hone_cuda_language.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
// Programs test these to learn which of the toolkit's headers they have.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#define __HONE_ENUM(Name, ...) enum Name { __VA_ARGS__ }
// Old copies of the samples' helper_cuda.h switch over all of these.
__HONE_ENUM(
    cudaError, cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation,
    cudaErrorInitializationError, cudaErrorCudartUnloading,
    cudaErrorProfilerDisabled, cudaErrorProfilerNotInitialized,
    cudaErrorProfilerAlreadyStarted, cudaErrorProfilerAlreadyStopped,
    cudaErrorInvalidConfiguration, cudaErrorInvalidPitchValue = 12,
    cudaErrorInvalidSymbol, cudaErrorInvalidHostPointer = 16,
    cudaErrorInvalidDevicePointer, cudaErrorInvalidTexture,
    cudaErrorInvalidTextureBinding, cudaErrorInvalidChannelDescriptor,
    cudaErrorInvalidMemcpyDirection, cudaErrorAddressOfConstant,
    cudaErrorTextureFetchFailed, cudaErrorTextureNotBound,
    cudaErrorSynchronizationError, cudaErrorInvalidFilterSetting,
    cudaErrorInvalidNormSetting, cudaErrorMixedDeviceExecution,
    cudaErrorNotYetImplemented = 31, cudaErrorMemoryValueTooLarge,
    cudaErrorInsufficientDriver = 35, cudaErrorInvalidSurface = 37,
    cudaErrorDuplicateVariableName = 43, cudaErrorDuplicateTextureName,
    cudaErrorDuplicateSurfaceName, cudaErrorDevicesUnavailable,
    cudaErrorIncompatibleDriverContext = 49, cudaErrorMissingConfiguration = 52,
    cudaErrorPriorLaunchFailure, cudaErrorInvalidDeviceFunction = 98,
    cudaErrorNoDevice = 100, cudaErrorInvalidDevice,
    cudaErrorStartupFailure = 127, cudaErrorInvalidKernelImage = 200,
    cudaErrorMapBufferObjectFailed = 205, cudaErrorUnmapBufferObjectFailed,
    cudaErrorNoKernelImageForDevice = 209, cudaErrorECCUncorrectable = 214,
    cudaErrorUnsupportedLimit, cudaErrorDeviceAlreadyInUse,
    cudaErrorInvalidPtx = 218, cudaErrorInvalidGraphicsContext,
    cudaErrorNvlinkUncorrectable, cudaErrorJitCompilerNotFound,
    cudaErrorSharedObjectSymbolNotFound = 302, cudaErrorSharedObjectInitFailed,
    cudaErrorInvalidResourceHandle = 400, cudaErrorNotReady = 600,
    cudaErrorIllegalAddress = 700, cudaErrorLaunchOutOfResources,
    cudaErrorLaunchTimeout, cudaErrorPeerAccessAlreadyEnabled = 704,
    cudaErrorPeerAccessNotEnabled, cudaErrorSetOnActiveProcess = 708,
    cudaErrorAssert = 710, cudaErrorTooManyPeers,
    cudaErrorHostMemoryAlreadyRegistered, cudaErrorHostMemoryNotRegistered,
    cudaErrorHardwareStackError, cudaErrorIllegalInstruction,
    cudaErrorMisalignedAddress, cudaErrorInvalidAddressSpace,
    cudaErrorInvalidPc, cudaErrorLaunchFailure,
    cudaErrorCooperativeLaunchTooLarge, cudaErrorNotPermitted = 800,
    cudaErrorNotSupported, cudaErrorUnknown = 999,
    cudaErrorApiFailureBase = 10000);
__HONE_ENUM(cudaMemcpyKind, cudaMemcpyHostToHost, cudaMemcpyHostToDevice,
            cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
            cudaMemcpyDefault);
__HONE_ENUM(cudaMemoryType, cudaMemoryTypeUnregistered, cudaMemoryTypeHost,
            cudaMemoryTypeDevice, cudaMemoryTypeManaged);
__HONE_ENUM(cudaMemoryAdvise, cudaMemAdviseSetReadMostly = 1,
            cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
            cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy,
            cudaMemAdviseUnsetAccessedBy);
__HONE_ENUM(cudaMemLocationType, cudaMemLocationTypeInvalid,
            cudaMemLocationTypeDevice, cudaMemLocationTypeHost);
__HONE_ENUM(cudaLimit, cudaLimitStackSize, cudaLimitPrintfFifoSize,
            cudaLimitMallocHeapSize);
__HONE_ENUM(cudaComputeMode, cudaComputeModeDefault, cudaComputeModeExclusive,
            cudaComputeModeProhibited, cudaComputeModeExclusiveProcess);
__HONE_ENUM(cudaFuncCache, cudaFuncCachePreferNone, cudaFuncCachePreferShared,
            cudaFuncCachePreferL1, cudaFuncCachePreferEqual);
__HONE_ENUM(cudaFuncAttribute, cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
            cudaFuncAttributePreferredSharedMemoryCarveout);
__HONE_ENUM(cudaSharedCarveout, cudaSharedmemCarveoutDefault = -1,
            cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared = 100);
__HONE_ENUM(cudaSharedMemConfig, cudaSharedMemBankSizeDefault,
            cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte);
__HONE_ENUM(cudaStreamCaptureMode, cudaStreamCaptureModeGlobal,
            cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed);
__HONE_ENUM(cudaStreamCaptureStatus, cudaStreamCaptureStatusNone,
            cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated);
__HONE_ENUM(cudaDeviceAttr, cudaDevAttrMaxThreadsPerBlock = 1,
            cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY,
            cudaDevAttrMaxBlockDimZ, cudaDevAttrMaxGridDimX,
            cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ,
            cudaDevAttrMaxSharedMemoryPerBlock, cudaDevAttrTotalConstantMemory,
            cudaDevAttrWarpSize, cudaDevAttrMaxPitch,
            cudaDevAttrMaxRegistersPerBlock, cudaDevAttrClockRate,
            cudaDevAttrMultiProcessorCount = 16, cudaDevAttrKernelExecTimeout,
            cudaDevAttrIntegrated, cudaDevAttrCanMapHostMemory,
            cudaDevAttrComputeMode, cudaDevAttrConcurrentKernels = 31,
            cudaDevAttrMemoryClockRate = 36, cudaDevAttrGlobalMemoryBusWidth,
            cudaDevAttrL2CacheSize, cudaDevAttrMaxThreadsPerMultiProcessor,
            cudaDevAttrAsyncEngineCount, cudaDevAttrUnifiedAddressing,
            cudaDevAttrComputeCapabilityMajor = 75,
            cudaDevAttrComputeCapabilityMinor,
            cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
            cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrManagedMemory,
            cudaDevAttrConcurrentManagedAccess = 89,
            cudaDevAttrCooperativeLaunch = 95,
            cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
            cudaDevAttrMemoryPoolsSupported = 115);
__HONE_ENUM(cudaChannelFormatKind, cudaChannelFormatKindSigned,
            cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
            cudaChannelFormatKindNone);
__HONE_ENUM(cudaResourceType, cudaResourceTypeArray,
            cudaResourceTypeMipmappedArray, cudaResourceTypeLinear,
            cudaResourceTypePitch2D);
__HONE_ENUM(cudaTextureAddressMode, cudaAddressModeWrap, cudaAddressModeClamp,
            cudaAddressModeMirror, cudaAddressModeBorder);
__HONE_ENUM(cudaTextureFilterMode, cudaFilterModePoint, cudaFilterModeLinear);
__HONE_ENUM(cudaTextureReadMode, cudaReadModeElementType,
            cudaReadModeNormalizedFloat);
__HONE_ENUM(cudaSurfaceBoundaryMode, cudaBoundaryModeZero,
            cudaBoundaryModeClamp, cudaBoundaryModeTrap);
__HONE_ENUM(cudaGetDriverEntryPointFlags, cudaEnableDefault);
__HONE_ENUM(cudaDriverEntryPointQueryResult, cudaDriverEntryPointSuccess,
            cudaDriverEntryPointSymbolNotFound);

// Macros in the toolkit; as enumerators they are the same constants.
__HONE_ENUM(, cudaHostAllocDefault = 0, cudaHostAllocPortable,
            cudaHostAllocMapped, cudaHostAllocWriteCombined = 4,
            cudaHostRegisterDefault = 0, cudaHostRegisterPortable,
            cudaHostRegisterMapped, cudaMemAttachGlobal = 1, cudaMemAttachHost,
            cudaMemAttachSingle = 4, cudaStreamDefault = 0,
            cudaStreamNonBlocking, cudaEventDefault = 0, cudaEventBlockingSync,
            cudaEventDisableTiming, cudaEventInterprocess = 4,
            cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin,
            cudaDeviceScheduleYield, cudaDeviceScheduleBlockingSync = 4,
            cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8,
            cudaArrayDefault = 0, cudaArrayLayered, cudaArraySurfaceLoadStore,
            cudaInvalidDeviceId = -2, cudaCpuDeviceId, cudaTextureType1D = 1,
            cudaTextureType2D, cudaTextureType3D,
            cudaTextureType1DLayered = 0xF1, cudaTextureType2DLayered,
            cudaSurfaceType1D = 1, cudaSurfaceType2D, cudaSurfaceType3D);
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

typedef enum cudaError cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
typedef void (*cudaHostFn_t)(void *);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);
// The few types of the driver API that runtime programs borrow.
typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

// The commonly read members only, so not the toolkit's layout.
struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
      reservedSharedMemPerBlock, memPitch, textureAlignment,
      texturePitchAlignment, surfaceAlignment;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock,
      regsPerMultiprocessor, maxThreadsPerBlock, maxThreadsPerMultiProcessor,
      maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3],
      maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2],
      maxTexture2DLayered[3], memoryBusWidth, l2CacheSize,
      persistingL2CacheMaxSize, asyncEngineCount, integrated, canMapHostMemory,
      concurrentKernels, ECCEnabled, tccDriver, unifiedAddressing,
      managedMemory, concurrentManagedAccess, pageableMemoryAccess,
      cooperativeLaunch, computePreemptionSupported, streamPrioritiesSupported,
      globalL1CacheSupported, localL1CacheSupported, memoryPoolsSupported,
      isMultiGpuBoard, pciBusID, pciDeviceID, pciDomainID;
};
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
      maxDynamicSharedSizeBytes, preferredShmemCarveout;
};
struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
struct cudaMemLocation {
  enum cudaMemLocationType type;
  int id;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  struct cudaPos srcPos;
  struct cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  struct cudaPos dstPos;
  struct cudaPitchedPtr dstPtr;
  struct cudaExtent extent;
  enum cudaMemcpyKind kind;
};
struct cudaChannelFormatDesc {
  int x, y, z, w;
  enum cudaChannelFormatKind f;
};
struct cudaResourceDesc {
  enum cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void *devPtr;
      struct cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      struct cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};
struct cudaResourceViewDesc;
struct cudaTextureDesc {
  enum cudaTextureAddressMode addressMode[3];
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
};

#define __HONE_MAKER(Name, Parameters, ...)                                    \
  static __inline__ struct Name make_##Name Parameters {                       \
    struct Name __v = {__VA_ARGS__};                                           \
    return __v;                                                                \
  }
__HONE_MAKER(cudaExtent, (size_t __x, size_t __y, size_t __z), __x, __y, __z)
__HONE_MAKER(cudaPos, (size_t __x, size_t __y, size_t __z), __x, __y, __z)
__HONE_MAKER(cudaPitchedPtr, (void *__p, size_t __n, size_t __x, size_t __y),
             __p, __n, __x, __y)
