// Where a function changes its variables.

#ifndef HONE_ANALYSES_USAGE_H
#define HONE_ANALYSES_USAGE_H

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Range.h"

namespace hone {

/// Variables are given by their canonical declarations.
class Usage {
public:
  explicit Usage(const clang::FunctionDecl &Function);

  const clang::FunctionDecl &function() const { return Function; }

  /// Whether the scalar \p Variable can change without being named here.
  bool isExposed(const clang::VarDecl &Variable) const;
  /// Assignments, the declaration, and clauses that make a private copy.
  unsigned changesIn(const clang::VarDecl &Variable,
                     const clang::Stmt &S) const;
  bool isDeclaredIn(const clang::VarDecl &Variable, const clang::Stmt &S) const;
  /// Whether it keeps the value that it was declared with.
  bool isFixed(const clang::VarDecl &Variable) const;
  /// Whether it gets its first value only under an `if` that \p At is not
  /// under.
  bool mayBeUnset(const clang::VarDecl &Variable, const clang::Stmt &At) const;
  bool hasNamesake(const clang::ValueDecl &Named) const;
  /// Whether it is used only in `for` loops that first set it, one at a time.
  bool isOnlyCounter(const clang::VarDecl &Variable) const;

private:
  struct Uses {
    std::vector<unsigned> Changes; ///< Numbers of statements, ascending.
    std::optional<unsigned> Declared;
    bool Escapes = false, IsUsedOtherwise = false;
    unsigned OpenLoops = 0;
  };
  enum class Context { Read, Change, Other };

  void scan(const clang::Stmt &S, Context Within);
  void note(const clang::Stmt &S, Context Within, unsigned Number);
  Context contextOf(const clang::Stmt &Child, const clang::Stmt &Parent,
                    Context Within) const;
  bool sets(const clang::Stmt &S, const clang::VarDecl &Variable,
            const clang::Stmt &At) const;
  const Uses &usesOf(const clang::VarDecl &Variable) const;

  const clang::FunctionDecl &Function;
  llvm::DenseMap<const clang::VarDecl *, Uses> Variables;
  /// The numbers of a statement and of the first one after it.
  llvm::DenseMap<const clang::Stmt *, std::pair<unsigned, unsigned>> Extents;
  unsigned Next = 0, OpenLambdas = 0;
};

/// Min or Max, if \p E calls `std::min` or `std::max` on two numbers.
std::optional<Range::Operation> extremeTakenBy(const clang::Stmt &E);

/// The variable that \p Loop's first clause sets, and the value that it gets.
std::pair<const clang::VarDecl *, const clang::Expr *>
startOf(const clang::ForStmt &Loop);

} // namespace hone

#endif
