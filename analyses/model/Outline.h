// Cuts one statement out of a function's IR.

#ifndef HONE_ANALYSES_MODEL_OUTLINE_H
#define HONE_ANALYSES_MODEL_OUTLINE_H

#include "hone/analyses/Flattened.h"
#include "hone/analyses/Usage.h"

namespace hone {

/// Makes \p Copy, which must be fresh, a function that runs only \p Part. It
/// takes a variable's value if nothing else can change that, and else its
/// address.
std::optional<Decline> outline(const Unit &U, const Usage &Uses,
                               const clang::Stmt &Part, Flattened &Copy);

} // namespace hone

#endif
