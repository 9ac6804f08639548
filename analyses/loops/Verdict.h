// All the traits of one loop.

#ifndef HONE_ANALYSES_LOOPS_VERDICT_H
#define HONE_ANALYSES_LOOPS_VERDICT_H

#include "loops/Liveness.h"

namespace hone {

/// \p Loop belongs to its nest's own function. Device code takes no directive.
LoopTraits verdictOn(Liveness &Lives, const Scope &Loop, bool IsDevice);

} // namespace hone

#endif
