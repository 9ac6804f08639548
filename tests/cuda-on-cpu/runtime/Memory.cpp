// Allocation, and the protection of device memory from host code.

#include "Memory.h"
#include "Device.h"
#include "Errors.h"
#include "Streams.h"

#include <iterator>
#include <map>
#include <sys/mman.h>

using namespace coc;

// The linker's bounds of the section that holds the __device__ variables.
[[gnu::weak]] extern char GlobalsBegin[] asm("__start_coc_globals");
[[gnu::weak]] extern char GlobalsEnd[] asm("__stop_coc_globals");

/// Device memory, followed by as much memory that the host may touch too.
static char *Arena;
static constexpr size_t ArenaBytes = 2 * DeviceMemoryBytes;

/// By first byte. Programs call in from their static constructors and
/// destructors, so this and all such state is made on demand and never freed.
static auto &allocations() {
  [[clang::no_destroy]] static std::map<const void *, Allocation> Allocations;
  return Allocations;
}

static size_t roundUp(size_t Size) {
  constexpr size_t Alignment = 512;
  return (Size + Alignment - 1) / Alignment * Alignment;
}

static void protectDeviceMemory(int Protection) {
  if (Arena)
    mprotect(Arena, DeviceMemoryBytes, Protection);
}

/// First fit, so that allocations can touch and freed addresses come back.
static cudaError_t allocate(void **Result, size_t Size, cudaMemoryType Type) {
  if (Size == 0) {
    *Result = nullptr;
    return cudaSuccess;
  }
  if (!Arena) {
    Arena = mapPages(ArenaBytes);
    protectDeviceMemory(PROT_NONE);
  }
  char *Gap = Type == cudaMemoryTypeDevice ? Arena : Arena + DeviceMemoryBytes;
  const char *End = Gap + DeviceMemoryBytes;
  for (auto It = allocations().lower_bound(Gap); It != allocations().end();
       ++It) {
    const Allocation &Next = It->second;
    if (size_t(Next.Begin - Gap) >= Size)
      break;
    Gap = Next.Begin + roundUp(Next.Size);
  }
  if (Gap > End || Size > size_t(End - Gap))
    return fail(cudaErrorMemoryAllocation);
  allocations()[Gap] = {Gap, Size, Type};
  *Result = Gap;
  return cudaSuccess;
}

Allocation coc::findAllocation(const void *Address) {
  auto Above = allocations().upper_bound(Address);
  if (Above == allocations().begin())
    return {};
  const Allocation &Below = std::prev(Above)->second;
  return Address < Below.Begin + Below.Size ? Below : Allocation();
}

void coc::addVariable(void *Address, size_t Size) {
  allocations()[Address] = {static_cast<char *>(Address), Size,
                            cudaMemoryTypeDevice};
}

bool coc::isGlobalMemory(const char *Address) {
  return (Arena && Address >= Arena && Address < Arena + ArenaBytes) ||
         (Address >= GlobalsBegin && Address < GlobalsEnd);
}

char *coc::mapPages(size_t Size) {
  void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Pages == MAP_FAILED)
    die("out of address space");
  return static_cast<char *>(Pages);
}

DeviceAccess::DeviceAccess() { protectDeviceMemory(PROT_READ | PROT_WRITE); }

DeviceAccess::~DeviceAccess() { protectDeviceMemory(PROT_NONE); }

cudaError_t cudaMalloc(void **Result, size_t Size) {
  return allocate(Result, Size, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocAsync(void **Result, size_t Size, cudaStream_t Stream) {
  requireNoCapture(Stream);
  return cudaMalloc(Result, Size);
}

cudaError_t cudaMallocPitch(void **Result, size_t *Pitch, size_t Width,
                            size_t Height) {
  *Pitch = roundUp(Width);
  return cudaMalloc(Result, *Pitch * Height);
}

cudaError_t cudaMallocManaged(void **Result, size_t Size, unsigned) {
  return allocate(Result, Size, cudaMemoryTypeManaged);
}

cudaError_t cudaMallocHost(void **Result, size_t Size) {
  return allocate(Result, Size, cudaMemoryTypeHost);
}

cudaError_t cudaHostAlloc(void **Result, size_t Size, unsigned) {
  return cudaMallocHost(Result, Size);
}

cudaError_t cudaFree(void *Address) {
  if (Address && !allocations().erase(Address))
    return fail(cudaErrorInvalidValue);
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void *Address, cudaStream_t Stream) {
  requireNoCapture(Stream);
  return cudaFree(Address);
}

cudaError_t cudaFreeHost(void *Address) { return cudaFree(Address); }
