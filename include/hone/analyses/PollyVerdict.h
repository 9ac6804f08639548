// Whether Polly's SCoP detection takes a function's loops, as a plain value.

#ifndef HONE_ANALYSES_POLLYVERDICT_H
#define HONE_ANALYSES_POLLYVERDICT_H

#include "llvm/ADT/StringMap.h"

namespace hone {

class Unit;

constexpr llvm::StringLiteral PollyFlags = "-O3 -mllvm -polly";
constexpr llvm::StringLiteral PollyParallelFlags =
    "-mllvm -polly-parallel -lgomp";

struct PollyVerdict {
  bool Accepts = false;
  std::string Why; ///< If not.
};

/// For the deepest nest of each function that \p Verdicts names, as -O3 hands
/// it to Polly. Optimises \p U's IR.
void askPolly(Unit &U, llvm::StringMap<PollyVerdict> &Verdicts);

} // namespace hone

#endif
