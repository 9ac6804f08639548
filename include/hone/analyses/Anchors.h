// Leads from the IR back to the source's statements and expressions.
//
// Debug locations cannot tell the parts of a macro apart. So while IR is
// generated, the expressions that matter are handed through a marker, and loops
// stand between two. The markers then become debug records, which passes keep
// up to date and otherwise ignore.
//
// Directives give way to their statements, so the IR is that of one thread.

#ifndef HONE_ANALYSES_ANCHORS_H
#define HONE_ANALYSES_ANCHORS_H

#include "clang/AST/Expr.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace hone {

class Unit;

class Anchors {
public:
  /// A statement may have the first two, and a loop the third as well.
  enum Part { Start, End, Body };

  /// Puts markers into \p U's function bodies, until restore().
  void plant(Unit &U);
  void restore();
  /// Turns the markers in \p IR into records.
  static void record(llvm::Module &IR);

  const clang::Stmt &operator[](int Number) const { return *All[Number]; }
  /// These give -1 for none. Records of inlined code do not count.
  int numberOf(const clang::Stmt &S, Part Which = Start) const {
    return Numbers.lookup_or({&S, Which}, -1);
  }
  static int numberOf(const llvm::DbgVariableRecord &Record);
  /// The expression that makes \p Load itself, and does not just get its value.
  static int numberOf(const llvm::LoadInst &Load);
  /// Whether \p E reads a const local, whose value Clang would have put in.
  bool isUnfolded(const clang::Stmt *E) const { return Unfolded.contains(E); }

private:
  class Planter;

  std::vector<const clang::Stmt *> All;
  llvm::DenseMap<std::pair<const clang::Stmt *, int>, int> Numbers;
  llvm::DenseSet<const clang::Stmt *> Unfolded;
  std::vector<std::pair<clang::Stmt **, clang::Stmt *>> Originals;
};

inline bool isLoop(const clang::Stmt &S) {
  return llvm::is_contained(
      {clang::Stmt::ForStmtClass, clang::Stmt::WhileStmtClass,
       clang::Stmt::DoStmtClass, clang::Stmt::CXXForRangeStmtClass},
      S.getStmtClass());
}

/// The statement that \p Loop repeats.
const clang::Stmt *bodyOf(const clang::Stmt &Loop);

} // namespace hone

#endif
