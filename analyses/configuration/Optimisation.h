// GCC's pragmas and attributes that change how a function is compiled. Clang
// ignores most of them, and sees none in a branch for GCC alone.

#ifndef HONE_ANALYSES_CONFIGURATION_OPTIMISATION_H
#define HONE_ANALYSES_CONFIGURATION_OPTIMISATION_H

#include "hone/analyses/Unit.h"

namespace hone {

/// An `optimize` that may give \p Function fast maths or contraction.
std::optional<Place> findFastMaths(Unit &U,
                                   const clang::FunctionDecl &Function);

} // namespace hone

#endif
