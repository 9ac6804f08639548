// What the AST says about a function's loops.

#ifndef HONE_ANALYSES_MODEL_SOURCELOOPS_H
#define HONE_ANALYSES_MODEL_SOURCELOOPS_H

#include "hone/analyses/Model.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/MapVector.h"

namespace hone {

struct SourceLoop {
  const clang::Stmt *Statement;
  int Parent = model::None;
  unsigned Depth = 0;
  bool AccessesArrays = false, Calls = false;
  bool HasTest = false; ///< One that is not a constant.
  /// OpenMP's canonical form, provided that only the header changes Counter.
  bool IsCanonical = false;
  const clang::VarDecl *Counter = nullptr;
};

struct SourceLoops {
  std::vector<SourceLoop> Loops; ///< Outer before inner.
  /// The innermost loop that makes a variable anew in each iteration.
  llvm::DenseMap<const clang::VarDecl *, int> DeclaredIn;
  bool Catches = false;

  bool isInside(const clang::VarDecl *Variable, int Loop) const;
};

SourceLoops sourceLoopsOf(const clang::FunctionDecl &Function);

/// What the text of the loop \p Number says about it.
LoopTraits traitsOf(const Unit &U, const clang::FunctionDecl &Function,
                    const SourceLoops &All, int Number);

/// The variables that \p Loop mentions only in the updates of one reduction.
llvm::MapVector<const clang::VarDecl *, model::Update>
updatesIn(const clang::Stmt &Loop, const clang::ASTContext &AST);

llvm::SmallVector<const clang::VarDecl *>
variablesInHeaderOf(const clang::Stmt &Loop);

/// The variable that \p E is, if it is one.
const clang::VarDecl *variableNamedBy(const clang::Expr *E);

} // namespace hone

#endif
