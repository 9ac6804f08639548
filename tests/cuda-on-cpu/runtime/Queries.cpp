// Queries for what a pointer points into, and the driver's entry points.

#include "Errors.h"
#include "Memory.h"
#include "Report.h"

#include <cstdlib>
#include <cuda.h>
#include <string_view>

using namespace coc;

static Allocation allocationAt(CUdeviceptr Address) {
  return findAllocation(__builtin_bit_cast(const void *, Address));
}

static unsigned driverMemoryType(const Allocation &Owner) {
  if (!Owner)
    return 0;
  return Owner.Type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST
                                          : CU_MEMORYTYPE_DEVICE;
}

/// Every attribute of an unknown pointer is zero.
static void getAttribute(void *Result, CUpointer_attribute Attribute,
                         CUdeviceptr Address) {
  Allocation Owner = allocationAt(Address);
  switch (Attribute) {
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    *static_cast<char **>(Result) = Owner.Begin;
    break;
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    *static_cast<size_t *>(Result) = Owner.Size;
    break;
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    *static_cast<CUdeviceptr *>(Result) = Owner ? Address : 0;
    break;
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    *static_cast<unsigned *>(Result) = Owner.Type == cudaMemoryTypeManaged;
    break;
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    *static_cast<unsigned *>(Result) = driverMemoryType(Owner);
    break;
  default:
    die("unsupported pointer attribute");
  }
}

static void *findEntryPoint(std::string_view Name) {
  if (std::getenv("CUDA_ON_CPU_NO_DRIVER"))
    return nullptr;
  if (Name == "cuMemGetAddressRange")
    return reinterpret_cast<void *>(cuMemGetAddressRange);
  if (Name == "cuPointerGetAttribute")
    return reinterpret_cast<void *>(cuPointerGetAttribute);
  if (Name == "cuPointerGetAttributes")
    return reinterpret_cast<void *>(cuPointerGetAttributes);
  return nullptr;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *Result,
                                     const void *Address) {
  countAllocationQuery();
  Allocation Owner = findAllocation(Address);
  *Result = {};
  Result->type = Owner.Type;
  if (Owner)
    Result->devicePointer = const_cast<void *>(Address);
  if (Owner.Type != cudaMemoryTypeDevice)
    Result->hostPointer = const_cast<void *>(Address);
  return cudaSuccess;
}

CUresult cuMemGetAddressRange(CUdeviceptr *Begin, size_t *Size,
                              CUdeviceptr Address) {
  countAllocationQuery();
  Allocation Owner = allocationAt(Address);
  if (!Owner)
    return CUDA_ERROR_NOT_FOUND;
  if (Begin)
    *Begin = reinterpret_cast<CUdeviceptr>(Owner.Begin);
  if (Size)
    *Size = Owner.Size;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *Result, CUpointer_attribute Attribute,
                               CUdeviceptr Address) {
  countAllocationQuery();
  if (!allocationAt(Address))
    return CUDA_ERROR_INVALID_VALUE;
  getAttribute(Result, Attribute, Address);
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned Count, CUpointer_attribute *Attributes,
                                void **Results, CUdeviceptr Address) {
  countAllocationQuery();
  for (unsigned I = 0; I < Count; ++I)
    getAttribute(Results[I], Attributes[I], Address);
  return CUDA_SUCCESS;
}

cudaError_t
cudaGetDriverEntryPointByVersion(const char *Name, void **Function, unsigned,
                                 unsigned long long,
                                 cudaDriverEntryPointQueryResult *Status) {
  *Function = findEntryPoint(Name);
  if (Status)
    *Status = *Function ? cudaDriverEntryPointSuccess
                        : cudaDriverEntryPointSymbolNotFound;
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPoint(const char *Name, void **Function,
                                    unsigned long long Flags,
                                    cudaDriverEntryPointQueryResult *Status) {
  return cudaGetDriverEntryPointByVersion(Name, Function, CUDA_VERSION, Flags,
                                          Status);
}
