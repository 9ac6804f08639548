// Ties the host's stubs and shadow variables to their device counterparts.

#include "Symbols.h"
#include "Errors.h"
#include "Memory.h"

#include <map>
#include <string>

using namespace coc;

// The linker's bounds of the section that holds all modules' symbols.
[[gnu::weak]] extern const Symbol SymbolsBegin[] asm("__start_coc_symbols");
[[gnu::weak]] extern const Symbol SymbolsEnd[] asm("__stop_coc_symbols");

namespace {

/// What Clang's host code registers. In place of a binary it has a module name.
struct FatBinaryWrapper {
  int Magic;
  int Version;
  const char *Module;
};

} // namespace

static auto &kernelsByStub() {
  [[clang::no_destroy]] static std::map<const void *, Kernel> Kernels;
  return Kernels;
}

static auto &variablesByShadow() {
  [[clang::no_destroy]] static std::map<const void *, void *> Variables;
  return Variables;
}

static const Symbol *findSymbol(const char *Module, const char *Name) {
  std::string Key = std::string(Module) + Name;
  for (const Symbol *Entry = SymbolsBegin; Entry != SymbolsEnd; ++Entry)
    if (Entry->Key == Key)
      return Entry;
  return nullptr;
}

Kernel *coc::findKernel(const void *Stub) {
  auto It = kernelsByStub().find(Stub);
  return It == kernelsByStub().end() ? nullptr : &It->second;
}

// Each module's constructor calls these. Unused trailing parameters are left
// out.
extern "C" {

const char *__cudaRegisterFatBinary(const FatBinaryWrapper *Wrapper) {
  return Wrapper->Module;
}

void __cudaRegisterFatBinaryEnd(const char *) {}

void __cudaUnregisterFatBinary(const char *) {}

void __cudaRegisterFunction(const char *Module, const void *Stub,
                            const char *Name) {
  if (const Symbol *Code = findSymbol(Module, Name))
    kernelsByStub().insert({Stub, Kernel{Code}});
}

void __cudaRegisterVar(const char *Module, const void *Shadow, const char *Name,
                       const char *, int, size_t Size) {
  if (const Symbol *Variable = findSymbol(Module, Name)) {
    variablesByShadow().insert({Shadow, Variable->Address});
    addVariable(Variable->Address, Size);
  }
}

} // extern "C"

cudaError_t cudaGetSymbolAddress(void **Address, const void *Shadow) {
  auto It = variablesByShadow().find(Shadow);
  if (It == variablesByShadow().end())
    return fail(cudaErrorInvalidSymbol);
  *Address = It->second;
  return cudaSuccess;
}
