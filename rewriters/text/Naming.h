// Chooses names for generated code that the program does not use.

#ifndef HONE_REWRITERS_TEXT_NAMING_H
#define HONE_REWRITERS_TEXT_NAMING_H

#include "hone/analyses/Unit.h"

#include <set>

namespace hone {

/// Whether \p Name is a macro anywhere in \p U, also in inactive code.
bool isMacro(Unit &U, llvm::StringRef Name);

/// A name for generated code that collides with nothing in \p U or \p Chosen.
std::string freshName(Unit &U, const llvm::Twine &Wanted,
                      std::set<std::string> &Chosen);

/// A name for a local variable that is neither a macro nor \p Taken yet.
std::string localName(Unit &U, const llvm::Twine &Wanted,
                      std::set<std::string> &Taken);

/// The words of \p Text, and with \p Expanded those that its macros may yield.
std::set<std::string> wordsOf(Unit &U, llvm::StringRef Text, bool Expanded);

/// Declines if \p U uses a name of the helpers' otherwise.
std::optional<Decline> clashWithHelpers(Unit &U, const Place &Where);

/// `a_b_` for `a->b[]`.
std::string stemOf(llvm::StringRef Expression);

} // namespace hone

#endif
