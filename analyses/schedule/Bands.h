// Axes along which a nest can be tiled, where its own loops will not do.

#ifndef HONE_ANALYSES_SCHEDULE_BANDS_H
#define HONE_ANALYSES_SCHEDULE_BANDS_H

#include "schedule/Costs.h"
#include "schedule/Schedule.h"

namespace hone::schedule {

/// The outermost permutable band that isl's scheduler finds for \p All, which
/// stands in \p Depth loops. It fuses, shifts and skews their loops as needed.
std::vector<Axis> permutableBandOf(Instances &Sets, const Group &All,
                                   size_t Depth);

/// \p All in parts that can each have a copy of its first loop, in an order
/// that the dependences allow.
std::vector<Group> componentsOf(Instances &Sets, const Group &All,
                                size_t Depth);

} // namespace hone::schedule

#endif
