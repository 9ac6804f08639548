// What a piece of inline PTX does, as far as its text shows.

#ifndef HONE_ANALYSES_MODEL_ASSEMBLY_H
#define HONE_ANALYSES_MODEL_ASSEMBLY_H

#include "model/LibraryCalls.h"

namespace hone {

struct AssemblyEffect {
  std::optional<LibraryCall::Behaviour> Does;
  bool ReadsLane = false;
};

/// \p Call must be inline assembly. That of the host is always unknown.
AssemblyEffect effectOfAssembly(const llvm::CallBase &Call);

/// Turns the assembly of `__ldcs` and its kin into loads and stores of at least
/// the same bytes.
void lowerHintedAccesses(llvm::Module &IR);

} // namespace hone

#endif
