// Restrict is part of a parameter's type, and some code depends on that type.

#ifndef HONE_REWRITERS_VERSION_QUALIFIABLE_H
#define HONE_REWRITERS_VERSION_QUALIFIABLE_H

#include "clang/AST/Expr.h"

namespace hone {

/// A use of parameter \p Index that could fail to compile, or select other
/// code, once the parameter is qualified: `&p`, `swap(p, q)`, `decltype(p)`.
/// For a template, any instantiation's.
const clang::Expr *findUseOfType(const clang::FunctionDecl &Function,
                                 unsigned Index);

} // namespace hone

#endif
