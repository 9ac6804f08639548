// Pointers inside a kernel's struct parameters. The version takes each once
// more, as a restrict parameter of its own.

#ifndef HONE_REWRITERS_RESTRICT_MEMBERS_H
#define HONE_REWRITERS_RESTRICT_MEMBERS_H

#include "hone/analyses/Footprint.h"
#include "hone/analyses/Unit.h"

namespace hone {

/// Whether \p Memory's pointer is such a member.
bool canRestrictMember(const Unit &U, const clang::FunctionDecl &Kernel,
                       const Buffer &Memory);

} // namespace hone

#endif
