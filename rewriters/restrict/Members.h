// Pointers inside a kernel's struct parameters. The clone takes each once more,
// as a restrict parameter of its own, and names that in place of the member.

#ifndef HONE_REWRITERS_RESTRICT_MEMBERS_H
#define HONE_REWRITERS_RESTRICT_MEMBERS_H

#include "FileText.h"
#include "hone/analyses/Footprint.h"

namespace hone {

/// The text of each load of \p Memory's pointer. Empty unless it is such a
/// member and the kernel reaches it in no other way.
std::vector<reuse::Extent> loadsOfMember(const Unit &U,
                                         const clang::FunctionDecl &Kernel,
                                         const Region &Memory);

bool holdsPointer(clang::QualType Type);

} // namespace hone

#endif
