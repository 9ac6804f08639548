// What restrict learns from the places that call a function.

#ifndef HONE_REWRITERS_RESTRICT_CALLSITES_H
#define HONE_REWRITERS_RESTRICT_CALLSITES_H

#include "hone/analyses/Callers.h"
#include "hone/analyses/Footprint.h"
#include "hone/analyses/Launches.h"
#include "hone/rewriters/Plan.h"

namespace hone {

/// A host guard cannot test a region without bounds. Marks those that every
/// caller keeps apart from the rest, or declines.
std::optional<Decline> separateUnbounded(Unit &U, Callers &Known,
                                         const clang::FunctionDecl &Function,
                                         Footprint &Accessed);

/// The pairs of parameters for which the guard fails if they are one pointer.
std::vector<Separation> separationsOf(const Footprint &Accessed);

/// Objects to \p Planned if no call could pass its guard. Of a kernel's calls
/// only the launches in sight would be sent there.
void objectToOverlap(Program &Linked, Candidate &Planned, bool IsKernel);

/// Whether each pointer that \p Call passes is a variable of its own which an
/// allocator could have set, so that the host's code needs no closer look.
bool passesOwnBuffers(const Launch &Call);

} // namespace hone

#endif
