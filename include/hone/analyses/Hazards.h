// What a region does besides plain loads and stores.

#ifndef HONE_ANALYSES_HAZARDS_H
#define HONE_ANALYSES_HAZARDS_H

#include "hone/analyses/Settled.h"

namespace hone {

/// Why \p Step may access any memory, or let others do so; if it may.
std::optional<Decline> hazardOf(const Settled &Code,
                                const Settled::Action &Step);

/// The first hazard that stands in the way of all of \p Code.
std::optional<Decline> firstHazardIn(const Settled &Code);

/// Why another thread may use the memory of \p Accesses during the call.
std::optional<Message>
sharingOf(const Settled &Code, llvm::ArrayRef<const Settled::Action *> Accesses,
          llvm::StringRef Name);

/// See Footprint::IgnoredIndices.
std::vector<std::string> ignoredIndicesOf(const Settled &Code);

} // namespace hone

#endif
