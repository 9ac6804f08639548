// Estimates a function's work from the tests of its loops.

#ifndef HONE_ANALYSES_MEMORY_TRIPS_H
#define HONE_ANALYSES_MEMORY_TRIPS_H

#include "hone/analyses/Work.h"
#include "memory/Values.h"

namespace hone {

/// The result has only inputs that \p IsAtHand accepts.
Work workOf(Values &Known, const llvm::LoopInfo &Loops, RangePool &Pool,
            llvm::function_ref<bool(const Range &)> IsAtHand);

} // namespace hone

#endif
