// Versions a loop nest where it stands, whatever else its function does.
//
// This is what restrict does for code whose arrays are no parameters: members,
// captures, vectors, accessors, rows and globals. A compiler makes nothing of a
// local restrict pointer, so the copy itself reads sizes and pointers once, and
// keeps elements in variables.

#ifndef HONE_REWRITERS_SCALARS_NESTS_H
#define HONE_REWRITERS_SCALARS_NESTS_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

/// Takes over from the candidates of \p Rewrite in \p Found that gain nothing,
/// and sees to it that each function with a loop over memory has one.
void proposeNests(Unit &U, Callers &Known, const Settings &Given,
                  llvm::StringRef Rewrite, Proposals &Found);

} // namespace hone

#endif
