// Finds what would tell a clone from its original.

#ifndef HONE_REWRITERS_VERSION_CLONEABLE_H
#define HONE_REWRITERS_VERSION_CLONEABLE_H

#include "hone/analyses/Unit.h"

namespace hone {

std::optional<Decline>
findRejectedDirective(const Unit &U, const clang::FunctionDecl &Function);

/// The IR is that of one thread, so it does not show a directive in \p Callee.
std::optional<Decline> findDirectiveIn(const Unit &U,
                                       const clang::FunctionDecl &Callee);

/// How a clone would get at the function's static variables. It shares them if
/// it shares the text, whose line numbers then stay too.
enum class Statics { Copied, Passed, Shared };

/// For a clone that is another function. Checks a template's instantiations
/// too.
std::optional<Decline>
findObstacleToCloning(Unit &U, const clang::FunctionDecl &Function,
                      Statics Kept);

/// For a clone of \p Statement, which is written in \p Text, next to it.
std::optional<Decline>
findObstacleToCloning(Unit &U, const clang::FunctionDecl &Function,
                      const clang::Stmt &Statement, clang::SourceRange Text);

} // namespace hone

#endif
