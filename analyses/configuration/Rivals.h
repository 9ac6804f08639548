// Whether inactive C++ could take over a name that a function uses. Inactive
// code is not parsed, so this goes by tokens and errs towards yes.

#ifndef HONE_ANALYSES_CONFIGURATION_RIVALS_H
#define HONE_ANALYSES_CONFIGURATION_RIVALS_H

#include "hone/analyses/Unit.h"

#include "llvm/ADT/StringSet.h"

namespace hone {

/// Adds the words that \p Text may use as functions, templates or scopes.
void addNamesLookedUp(Unit &U, llvm::StringRef Text, llvm::StringSet<> &Names);

/// Whether \p Text, which is outside functions, may declare one of \p Names.
bool mayDeclare(llvm::StringRef Text, const llvm::StringSet<> &Names);

} // namespace hone

#endif
