// What the types of two accesses say about their overlap.
//
// A type is written `scalar@owner`, and either part may be empty. The owner is
// the struct and offset of a member, or `[]` for an element of a std::vector.

#ifndef HONE_ANALYSES_MODEL_TYPES_H
#define HONE_ANALYSES_MODEL_TYPES_H

#include "llvm/IR/Instructions.h"

namespace hone {

/// One of the three pointers in libstdc++'s std::vector.
struct VectorPointer {
  bool IsStart;      ///< That of the first element.
  bool HoldsNumbers; ///< Which are wider than a byte, so no storage for more.
};

std::optional<VectorPointer> vectorPointerReadBy(const llvm::Value &Load);

/// The type of \p Access, whose address is an offset from \p Base.
std::string typeOf(const llvm::Instruction &Access, const llvm::Value &Base);

/// The widest class of types short of `char`, or "" for any.
llvm::StringRef scalarOf(llvm::StringRef Type);

bool mayBeOneType(llvm::StringRef A, llvm::StringRef B);

} // namespace hone

#endif
