// The transitive closure of "may overlap", without trying every pair.

#ifndef HONE_ANALYSES_PROGRAM_ALIASES_GROUPS_H
#define HONE_ANALYSES_PROGRAM_ALIASES_GROUPS_H

#include "program/aliases/Nesting.h"

namespace hone {

using Group = llvm::SmallVector<AliasNest *, 2>;

/// Splits \p Nests, keeping their order, so that nothing in or inside one group
/// overlaps anything in or inside another.
std::vector<Group> groupsOf(llvm::ArrayRef<AliasNest *> Nests, Objects &Memory);

} // namespace hone

#endif
