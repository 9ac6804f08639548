// The declarations and macro uses from which a function's IR was generated.

#ifndef HONE_ANALYSES_CONFIGURATION_DEPENDENCIES_H
#define HONE_ANALYSES_CONFIGURATION_DEPENDENCIES_H

#include "hone/analyses/Configuration.h"
#include "hone/analyses/Flattened.h"
#include "hone/analyses/NamedConstants.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hone {

struct Dependencies {
  struct Declaration {
    clang::SourceRange Text; ///< In a file.
    /// Reached only through what stays symbolic: a named constant, an array's
    /// size or a floating-point type.
    bool Symbolic = true;
    bool InRecord = false;
  };
  llvm::MapVector<const clang::Decl *, Declaration> Declarations;
  /// Other text that counts as a declaration's does, and is not symbolic.
  std::vector<clang::SourceRange> Passages;

  /// Where each named constant is used.
  llvm::MapVector<const NamedConstant *, std::vector<clang::SourceLocation>>
      Constants;
  llvm::SetVector<const clang::TypedefNameDecl *> FloatTypes;
  /// Names for integer types that a condition chooses. The guard tests the
  /// type, which is simpler than the condition and the same for every compiler.
  llvm::SetVector<const clang::TypedefNameDecl *> IntegerTypes;

  /// Macro uses, by the location of their names: those that only yield a named
  /// constant or an array's size, and those whose numbers are in the IR.
  llvm::DenseSet<clang::SourceLocation> SymbolicMacros, FoldedMacros;
  /// Specifiers and attributes in front of functions.
  std::vector<clang::SourceRange> Decorations;

  /// Whether types or constants reach the IR in ways that are not tracked one
  /// by one: casts, sizeof, overloads, template arguments.
  bool Entangled = false;
  /// The version may have worked out what a macro yields, so that an edit to
  /// the macro would not reach it.
  bool FoldsMacros = false;
};

Dependencies dependenciesOf(Unit &U, const Flattened &Function);
Dependencies dependenciesOf(Unit &U, const Passage &Code);

} // namespace hone

#endif
