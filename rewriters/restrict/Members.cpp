#include "restrict/Members.h"

using namespace clang;

namespace hone {

/// A kernel's parameters may take 4096 bytes, and the clone's at most twice as
/// many.
constexpr int64_t MaxParameterBytes = 2000;

bool canRestrictMember(const Unit &U, const FunctionDecl &Kernel,
                       const Buffer &Memory) {
  if (!Memory.Member || Memory.Shared || U.side() != Side::Device ||
      !Kernel.getDeclContext()
           ->getRedeclContext()
           ->lookup(Kernel.getDeclName())
           .isSingleResult() ||
      Memory.Member->getParent()->isUnion() ||
      Memory.Member->getType().isRestrictQualified() ||
      Memory.Member->getType().isConstQualified() ||
      Memory.Member->getAccess() == AS_private ||
      Memory.Member->getAccess() == AS_protected)
    return false;
  int64_t Bytes = 0;
  for (const ParmVarDecl *Each : Kernel.parameters())
    Bytes += U.ast().getTypeSizeInChars(Each->getType()).getQuantity();
  return Bytes <= MaxParameterBytes;
}

} // namespace hone
