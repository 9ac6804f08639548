// Keeps GCC fusing a sum of products that now lies in a variable.

#ifndef HONE_REWRITERS_SCALARS_PINS_H
#define HONE_REWRITERS_SCALARS_PINS_H

#include "region/Planner.h"
#include "scalars/Temporary.h"

namespace hone::reuse {

/// Adds HONE_PIN to each running sum in \p Fast, if all can take one and the
/// version would be declined without.
void pinRunningSums(const RegionPlanner &Planner,
                    llvm::ArrayRef<Temporary> Chosen, Version &Fast);

} // namespace hone::reuse

#endif
