// What kind of floating-point operation a value is, as a compiler may see it.

#ifndef HONE_ANALYSES_MEMORY_FLOATOPERATIONS_H
#define HONE_ANALYSES_MEMORY_FLOATOPERATIONS_H

#include "llvm/IR/Instruction.h"

namespace hone {

bool hasOpcode(const llvm::Value &V, unsigned Opcode);
bool isMultiplyAdd(const llvm::Value &V);
bool isSum(const llvm::Value &V);
/// Also what compilers turn into one: a square, and a division by a power of 2.
bool isProduct(const llvm::Value &V);

/// Also without conversions, which a compiler may move into a product.
const llvm::Value &withoutSign(const llvm::Value &V);

/// `sin` for `llvm.sin.f32`, `sinf` and `sin`.
llvm::StringRef mathsNameOf(const llvm::Instruction &I);

} // namespace hone

#endif
