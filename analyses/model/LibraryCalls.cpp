// What the functions of the C library, and CUDA's allocators, do to memory.

#include "model/CallEffects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hone {
namespace {

struct Row {
  StringRef Names;
  LibraryCall Effect;
};

constexpr StringLiteral Random = "the state of rand";

const Row Rows[] = {
    {"strlen strnlen strcmp strncmp strcasecmp strncasecmp memcmp bcmp strspn "
     "strcspn",
     {"r"}},
    {"atoi atol atoll atof", {.Arguments = "r", .SetsErrno = true}},
    {"tolower toupper isalpha isdigit isalnum isspace isupper islower", {"-"}},
    {"strchr strrchr strstr memchr strpbrk", {"er"}},
    {"strtol strtoul strtoll strtoull strtod strtof",
     {.Arguments = "ew", .SetsErrno = true}},
    {"strcpy strncpy strcat strncat", {"cr"}},
    // But see mayStoreCount().
    {"sprintf snprintf", {.Arguments = "wr", .SetsErrno = true}},
    {"sscanf", {.Arguments = "rrw", .SetsErrno = true}},
    {"rand_r erand48", {"w"}},
    {"rand srand random srandom drand48 lrand48 mrand48 srand48",
     {.Arguments = "-", .HiddenState = Random}},
    {"printf vprintf puts putchar getchar perror remove rename getenv fopen",
     {"r", LibraryCall::InputOutput}},
    {"fprintf", {"-r", LibraryCall::InputOutput}},
    {"fputs fwrite", {"r-", LibraryCall::InputOutput}},
    {"fread", {"w-", LibraryCall::InputOutput}},
    {"fgets", {"c-", LibraryCall::InputOutput}},
    {"scanf", {"rw", LibraryCall::InputOutput}},
    {"fscanf", {"-rw", LibraryCall::InputOutput}},
    {"fclose fflush fgetc getc fputc putc feof ferror fseek ftell rewind clock "
     "omp_get_wtime omp_get_thread_num",
     {"-", LibraryCall::InputOutput}},
    {"time gettimeofday clock_gettime", {"w", LibraryCall::InputOutput}},
    {"malloc calloc aligned_alloc memalign _Znwm _Znam",
     {.Arguments = "-", .Does = LibraryCall::Allocates, .SetsErrno = true}},
    {AllocationFunction, {"-", LibraryCall::Allocates}},
    {"strdup",
     {.Arguments = "r", .Does = LibraryCall::Allocates, .SetsErrno = true}},
    {"posix_memalign",
     {.Arguments = "-", .Does = LibraryCall::AllocatesInto, .SetsErrno = true}},
    // Each thread has a current device.
    {"cudaMalloc cudaMallocManaged cudaMallocHost",
     {.Arguments = "-",
      .Does = LibraryCall::AllocatesInto,
      .IsPerThread = true}},
    {"pthread_self thrd_current", {.Arguments = "-", .IsPerThread = true}},
    {"free cudaFree cudaFreeHost _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm", {"f"}},
    {"abort _exit _Exit __assert_fail __assertfail",
     {"-", LibraryCall::Leaves}},
    // Its handlers are functions whose addresses were taken, so they are open.
    {"exit", {"-", LibraryCall::Leaves}},
};

/// Whether the format that \p Call prints may hold `%n`.
bool mayStoreCount(const CallBase &Call) {
  static const Regex Count("%[^a-zA-Z%]*[hljztLq]*n");
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  StringRef Format;
  return Fixed == 0 ||
         !getConstantStringInfo(Call.getArgOperand(Fixed - 1), Format) ||
         Count.match(Format);
}

} // namespace

std::optional<LibraryCall> libraryCallOf(const CallBase &Call) {
  static const StringMap<LibraryCall> Table = [] {
    StringMap<LibraryCall> All;
    for (const Row &Each : Rows)
      for (StringRef Name : split(Each.Names, ' '))
        All[Name] = Each.Effect;
    return All;
  }();
  const Function *Callee = Call.getCalledFunction();
  // glibc has inline definitions of some, which need not be the ones that run.
  if (Callee &&
      (Callee->isDeclaration() || Callee->hasAvailableExternallyLinkage())) {
    if (Callee->hasFnAttribute(ProgramsOwn))
      return std::nullopt;
    StringRef Name = Callee->getName();
    if (Name.starts_with("__isoc"))
      Name = Name.drop_front(strlen("__isoc99_"));
    if ((Name == "sprintf" || Name == "snprintf") && mayStoreCount(Call))
      return LibraryCall{.Arguments = "w", .SetsErrno = true};
    if (auto Known = Table.find(Name); Known != Table.end())
      return Known->second;
  }
  switch (effectOf(Call)) {
  case CallEffect::None:
    return LibraryCall{.Arguments = "-",
                       .SetsErrno = !Call.doesNotAccessMemory() && Callee &&
                                    !Callee->isIntrinsic()};
  case CallEffect::Arguments:
    return LibraryCall{.Arguments = "w", .SetsErrno = Callee != nullptr};
  case CallEffect::Aborts:
    return LibraryCall{"-", LibraryCall::Leaves};
  case CallEffect::Barrier:
  case CallEffect::Fence:
    return LibraryCall{"-", LibraryCall::Synchronises};
  default:
    return std::nullopt;
  }
}

} // namespace hone
