// Finds, in text that was not parsed, what may compete with a kernel.

#ifndef HONE_REWRITERS_RIVALS_H
#define HONE_REWRITERS_RIVALS_H

#include "hone/analyses/Tokens.h"

namespace hone {

/// The offsets at which \p Tokens may declare, define or specialise \p Kernel.
/// A launch has `<<<` after the name, and no `void` before it.
inline std::vector<unsigned> declarationsIn(llvm::ArrayRef<RawToken> Tokens,
                                            llvm::StringRef Kernel) {
  std::vector<unsigned> Offsets;
  for (size_t I = 1; I + 1 < Tokens.size(); ++I)
    if (Tokens[I].is(Kernel) &&
        (Tokens[I + 1].is("(") || Tokens[I - 1].is("void") ||
         Tokens[I - 1].is("__global__")))
      Offsets.push_back(Tokens[I].Offset);
  return Offsets;
}

} // namespace hone

#endif
