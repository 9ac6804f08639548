// Each recursion of a unit and its model, in words.

#ifndef HONE_ANALYSES_RECURSION_DESCRIBE_H
#define HONE_ANALYSES_RECURSION_DESCRIBE_H

#include "hone/analyses/Traits.h"
#include "hone/analyses/Unit.h"

namespace hone::recursion {

std::vector<RecursionTraits> traitsOf(Unit &U);

} // namespace hone::recursion

#endif
