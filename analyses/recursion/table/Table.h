// Turns a pure recurrence whose calls overlap into loops over a table.

#ifndef HONE_ANALYSES_RECURSION_TABLE_TABLE_H
#define HONE_ANALYSES_RECURSION_TABLE_TABLE_H

#include "hone/analyses/recursion/Solution.h"

namespace hone::recursion {

/// Nothing if \p Calls is no such recurrence.
std::optional<OrDecline<Solution>> tabulate(Unit &U, const Cycle &Calls);

/// Declines if the result of a call may decide a call or its arguments.
OrDecline<Demand> demandOf(const Unit &U, const Cycle &Calls);

} // namespace hone::recursion

#endif
