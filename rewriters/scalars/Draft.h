// The version of a region or a nest that keeps elements in variables.

#ifndef HONE_REWRITERS_SCALARS_DRAFT_H
#define HONE_REWRITERS_SCALARS_DRAFT_H

#include "region/Planner.h"

namespace hone::reuse {

OrDecline<Version> keepElements(RegionPlanner &Planner);

} // namespace hone::reuse

#endif
