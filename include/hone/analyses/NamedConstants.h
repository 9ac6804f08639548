// Keeps macros, enumerators and template values symbolic in the IR.
//
// Clang folds `row * COLS` to `row * 8` and drops the body of `if (VERBOSE)`,
// so a proof on that IR would hold for one set of -D values. While IR is
// generated, each such constant is swapped for a load of an external variable.

#ifndef HONE_ANALYSES_NAMEDCONSTANTS_H
#define HONE_ANALYSES_NAMEDCONSTANTS_H

#include "clang/AST/APValue.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/IR/Instructions.h"

#include <deque>

namespace hone {

class Unit;

struct NamedConstant {
  std::string Name;     ///< Qualified.
  clang::QualType Type; ///< A built-in arithmetic type.
  clang::APValue Value;

  /// One of these says what the name is.
  const clang::MacroInfo *Macro = nullptr;
  const clang::ValueDecl *Declaration = nullptr;
  const clang::FunctionDecl *TemplateOwner = nullptr;

  const clang::Expr *FirstUse = nullptr;
  int Number = 0; ///< Among the unit's.
};

class NamedConstants {
public:
  /// Swaps the constants in \p U's function bodies for loads, until restore().
  void hide(Unit &U);
  void restore();
  /// Instead only finds those in \p Passage, for an analysis of the AST.
  void find(Unit &U, const clang::FunctionDecl &Function,
            const clang::Stmt &Passage);
  /// Whether code generation needs \p S to be constant, or ignores its
  /// children.
  static bool isOffLimits(const clang::Stmt &S, const clang::ASTContext &AST);

  const NamedConstant &operator[](int Number) const { return All[Number]; }
  /// The constant that \p Load stands for, if any.
  const NamedConstant *loadedBy(const llvm::LoadInst &Load) const;
  /// The constant that was loaded in place of \p E, if any.
  const NamedConstant *hiddenAt(const clang::Stmt *E) const {
    return Uses.lookup(E);
  }
  /// Whether \p E reads a const local and was swapped for its initialiser.
  bool isForwarded(const clang::Stmt *E) const { return Forwarded.contains(E); }

  /// Puts this configuration's values back into \p Function.
  void fold(llvm::Function &Function) const;

  /// Where the macro is named of which \p E is one whole expansion.
  static clang::SourceLocation macroNameOf(const clang::Expr &E,
                                           const clang::SourceManager &Sources);

private:
  class Finder;

  std::deque<NamedConstant> All;
  llvm::DenseMap<const clang::Stmt *, const NamedConstant *> Uses;
  llvm::DenseSet<const clang::Stmt *> Forwarded;
  std::vector<std::pair<clang::Stmt **, clang::Stmt *>> Originals;
};

} // namespace hone

#endif
