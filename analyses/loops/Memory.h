// The traits that a loop owes to memory: clauses and dependences.

#ifndef HONE_ANALYSES_LOOPS_MEMORY_H
#define HONE_ANALYSES_LOOPS_MEMORY_H

#include "loops/Liveness.h"

namespace hone {

/// Adds to \p Traits, which has those of the scalars already.
/// If \p In is hopeful, its provisos take the place of dependences.
void addMemoryTraits(Liveness &Lives, Studied &In, const Scope &Loop,
                     LoopTraits &Traits);

/// The accesses of a loop that share a base.
struct Group {
  AtomId Pointer;
  const NestOrigin *From;
  std::vector<const Touch *> Touches;
  bool Writes = false;
  bool IsAliased = false;      ///< Another group may reach the same object.
  bool MayShareWrites = false; ///< Another may write other parts of it.
};

/// Adds the clause that frees \p Loop of its conflicts on \p Object, if any
/// does.
bool addClause(Liveness &Lives, Studied &In, const Scope &Loop,
               const Group &Object, Shape &Array,
               llvm::ArrayRef<Reference> Boxes, LoopTraits &Traits);

} // namespace hone

#endif
