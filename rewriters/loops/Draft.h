// Turns the orders that a search found into a region's version.

#ifndef HONE_REWRITERS_LOOPS_DRAFT_H
#define HONE_REWRITERS_LOOPS_DRAFT_H

#include "loops/Search.h"
#include "region/Planner.h"

namespace hone {

void countBenefit(const schedule::Optimised &Order, Plan &Into);

/// Adds the new loops to \p Fast and completes it.
OrDecline<Version> draftOrders(reuse::RegionPlanner &Planner,
                               const Search &Orders, Version Fast,
                               bool MayHoist = true);

} // namespace hone

#endif
