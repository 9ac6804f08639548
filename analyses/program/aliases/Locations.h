// Finds the locations that a function uses, and what each may reach.

#ifndef HONE_ANALYSES_PROGRAM_ALIASES_LOCATIONS_H
#define HONE_ANALYSES_PROGRAM_ALIASES_LOCATIONS_H

#include "program/aliases/Nesting.h"

namespace hone {

Nesting locationsOf(const Unit &U, const llvm::Function &Function,
                    Objects &Memory);

/// Whether \p Outer and what is inside it reach more than one object.
bool reachesSeveralObjects(AliasNest &Outer);

} // namespace hone

#endif
