// Finds the regions of OpenMP and OpenACC directives.

#ifndef HONE_REWRITERS_REGION_REGIONS_H
#define HONE_REWRITERS_REGION_REGIONS_H

#include "region/Planner.h"

namespace hone {

bool mayHaveRegions(Unit &U);

namespace reuse {

/// A candidate for each outermost region for which \p IsWanted holds.
std::vector<Candidate> planRegions(
    Unit &U, Callers &Known, const Settings &Given, llvm::StringRef Rewrite,
    llvm::function_ref<bool(const Construct &)> IsWanted, Drafter Draft);

} // namespace reuse
} // namespace hone

#endif
