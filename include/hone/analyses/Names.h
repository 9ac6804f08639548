// How generated code outside a function can refer to a declaration.

#ifndef HONE_ANALYSES_NAMES_H
#define HONE_ANALYSES_NAMES_H

#include "clang/AST/Decl.h"

namespace hone {

/// Whether \p D has one name that any code after it can use.
bool isGloballyNamed(const clang::NamedDecl &D);

/// That name: `::solver::order` in C++.
std::string globalName(const clang::NamedDecl &D);

/// Whether globalName() means \p D at \p Where, among \p Function's parameters.
/// For a variable, its size must be known there too.
bool isNameableAt(const clang::NamedDecl &D, clang::SourceLocation Where,
                  const clang::FunctionDecl &Function);

} // namespace hone

#endif
