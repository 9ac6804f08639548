// Estimates a function's work from the tests of its loops.

#ifndef HONE_ANALYSES_MEMORY_TRIPS_H
#define HONE_ANALYSES_MEMORY_TRIPS_H

#include "hone/analyses/Work.h"
#include "memory/EntryValues.h"

namespace hone {

/// The result has only inputs that \p IsAtHand accepts.
Work workOf(const Settled &Code, EntryValues &Entry, RangePool &Pool,
            llvm::function_ref<bool(const Range &)> IsAtHand);

} // namespace hone

#endif
