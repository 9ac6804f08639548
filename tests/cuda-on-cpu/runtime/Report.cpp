// The counts and the digest, which are printed when the program exits.

#include "Report.h"
#include "Memory.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

/// Defined only in a program that was built with --count.
extern "C" [[gnu::weak]] char CocCounting[];

static size_t Loads, Stores, Launches, AllocationQueries;

// The digest is 64-bit FNV-1a.
static constexpr uint64_t DigestPrime = 0x100000001b3;
static uint64_t Digest = 0xcbf29ce484222325;

static bool wantsDigest() {
  static const bool Wanted = std::getenv("CUDA_ON_CPU_DIGEST") != nullptr;
  return Wanted;
}

static size_t wordsIn(size_t Bytes) { return (Bytes + 3) / 4; }

[[gnu::destructor]] static void printReport() {
  if (CocCounting) {
    std::fprintf(stderr, "cuda-on-cpu: loads=%zu stores=%zu\n", Loads, Stores);
    std::fprintf(stderr, "cuda-on-cpu: launches=%zu allocation-queries=%zu\n",
                 Launches, AllocationQueries);
  }
  if (wantsDigest())
    std::fprintf(stderr, "cuda-on-cpu: digest=%016" PRIx64 "\n", Digest);
}

void coc::countLaunch() { ++Launches; }

void coc::countAllocationQuery() { ++AllocationQueries; }

void coc::addToDigest(const char *Bytes, size_t Size) {
  if (!wantsDigest())
    return;
  for (size_t I = 0; I < Size; ++I)
    Digest = (Digest ^ static_cast<unsigned char>(Bytes[I])) * DigestPrime;
}

// Instrumented device code calls these before each access.
extern "C" {

void cocCountLoad(const char *Address, size_t Lanes) {
  if (coc::isGlobalMemory(Address))
    Loads += Lanes;
}

void cocCountStore(const char *Address, size_t Lanes) {
  if (coc::isGlobalMemory(Address))
    Stores += Lanes;
}

void cocCountBytesRead(const char *Address, size_t Bytes) {
  cocCountLoad(Address, wordsIn(Bytes));
}

void cocCountBytesWritten(const char *Address, size_t Bytes) {
  cocCountStore(Address, wordsIn(Bytes));
}

} // extern "C"
