// Whether the user's compiler may change a last bit after an edit.

#ifndef HONE_REWRITERS_EXACTNESS_H
#define HONE_REWRITERS_EXACTNESS_H

#include "hone/analyses/Unit.h"
#include "hone/rewriters/Plan.h"

namespace hone {

/// The flag that stops it from doing so in \p Function, if it could.
std::optional<std::string>
restoringFlagFor(const Unit &U, const clang::FunctionDecl &Function, Side On);

void markInexact(Plan &Planned, const Place &Where, const std::string &Flag);

} // namespace hone

#endif
