// Turns a pure recurrence whose calls overlap into loops over a table.

#ifndef HONE_ANALYSES_RECURSION_TABLE_TABLE_H
#define HONE_ANALYSES_RECURSION_TABLE_TABLE_H

#include "recursion/proof/Proof.h"

namespace hone::recursion {

class Slicer;

/// Nothing if \p Calls is no such recurrence.
std::optional<OrDecline<Solution>> tabulate(Unit &U, const Cycle &Calls);

/// Declines if the result of a call may decide a call or its arguments.
OrDecline<Demand> demandOf(const Unit &U, const Cycle &Calls);

/// Nothing unless all of \p Cells can be computed. \p Reach holds the frames
/// whose callees are proved to lie in it and to precede them.
std::optional<Sweep> sweepOf(Slicer &Sliced, Proof &P, const Table &Cells,
                             const isl::set &Reach);

} // namespace hone::recursion

#endif
