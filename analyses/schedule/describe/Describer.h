// Builds a Description. Statements.cpp, Uses.cpp, Variables.cpp, Subscripts.cpp
// and Parameters.cpp each hold a part.

#ifndef HONE_ANALYSES_SCHEDULE_DESCRIBE_DESCRIBER_H
#define HONE_ANALYSES_SCHEDULE_DESCRIBE_DESCRIBER_H

#include "hone/analyses/schedule/Description.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hone::schedule {

/// 1 for a scalar.
int64_t cellsOf(const clang::VarDecl &Variable);

/// The model's numbers as a nest can use them.
class Parameters {
public:
  Parameters(reuse::Body &Code, const reuse::Node &Root, const Editor &Edits,
             Description &Result);

  /// \p P over the counters of \p Loops and over invariants, with products.
  /// What that takes for granted goes to \p Assumed. Inexact if it is none.
  Polynomial regular(const Polynomial &P, llvm::ArrayRef<int> Loops,
                     Constraints &Assumed);
  /// Roughly \p P, where no conversion wraps and no subscript is clamped.
  Polynomial usual(const Polynomial &P) const;
  /// The regular \p P with a parameter for each product. Inexact if a counter
  /// is in one.
  Polynomial affine(const Polynomial &P);
  /// \p P for this build's constants, if that is a number.
  std::optional<int64_t> valueToday(const Polynomial &P) const;

  /// Lets parameters be read as in the header of \p Loop, which follows the
  /// entry into \p Parent.
  void offerHeader(const reuse::Node &Loop, int Parent);
  /// Whether code in front of the nest can compute the invariants in \p P.
  bool spell(const Polynomial &P, bool IsNeeded = true);
  /// Takes on \p Assumed, if code in front of the nest can test it.
  bool assume(const Constraints &Assumed);

private:
  bool isInvariant(AtomId Id) const;
  Polynomial pinned(AtomId Id);
  std::optional<int64_t> constantOf(AtomId Id) const;
  bool spell(AtomId Id, bool IsNeeded);
  std::optional<Description::Parameter> sourceOf(AtomId Id);
  std::optional<Description::Parameter>
  variable(AtomId Id, const clang::VarDecl &Named) const;
  const clang::Expr *findIn(const clang::Stmt &S, AtomId Id,
                            bool IsEvaluated) const;
  std::string textOf(const clang::Expr &E) const;

  reuse::Body &Code;
  const Settled &Model;
  const reuse::Node &Root;
  const Editor &Edits;
  Description &Result;
  std::vector<std::pair<const clang::Expr *, int>> Headers;
};

class Describer {
public:
  /// \p Spoiled are used in some way that keeps them from being a counter or
  /// having definitions.
  Describer(reuse::Body &Code, const reuse::Node &Root, const Editor &Text,
            VariableSet &Spoiled);

  /// If this adds to the spoiled variables, the result is void.
  OrDecline<Description> run();

private:
  // Statements.
  bool addLoop(const reuse::Node &Loop);
  bool addBranch(const reuse::Node &If);
  void addBlock(const reuse::Node &Block);
  void addStatement(reuse::Span Written, bool Continues = false);
  bool addDefinition(const reuse::Node &N, reuse::Span Later);
  bool isRepeatable(const reuse::Node &N, const clang::Expr &Value,
                    const VariableSet &Own) const;
  bool staysVisible(const clang::DeclStmt &Declarations) const;
  void addSetter(const clang::VarDecl &Variable, Polynomial Value,
                 int Definition = None);
  std::optional<Test> testOf(const clang::Expr &Condition, bool Outcome,
                             Constraints &Assumed);
  Polynomial valueOf(const clang::Expr &E, Constraints &Assumed);
  std::set<int> needsOf(const clang::Stmt &S) const;
  void findEdges(int Loop);
  void countStrides();

  // Uses.
  std::optional<Decline> addUses(int Statement);
  void addUse(int Statement, const reuse::Reference &Made);
  std::optional<Decline> addCall(int Statement, const clang::CallExpr &Call);
  bool mayBeErrno(const reuse::Reference &Made, const Use &Own,
                  const Position &At);
  void addErrno();
  Move moveOf(const reuse::Address &At, int Loop) const;
  bool dependsOn(const Polynomial &P, int Loop) const;
  std::optional<std::set<int>> countersIn(const clang::Stmt &S,
                                          int Statement) const;
  int newArray(std::string Name);

  // Variables.
  std::optional<Decline> checkNames() const;
  void addScalar(const clang::VarDecl &Variable, llvm::ArrayRef<int> Users);
  bool findHomes(const clang::VarDecl &Variable, int Loop,
                 llvm::ArrayRef<int> Users,
                 llvm::MapVector<int, std::vector<int>> &Homes) const;
  void privatiseArrays();
  bool isFilledFirst(int Array, int Home, int64_t Cells,
                     llvm::ArrayRef<int> Users) const;
  void giveHome(int Array, const clang::VarDecl &Variable, int Home,
                llvm::ArrayRef<int> Users);
  int numberOf(const clang::VarDecl &Variable);

  // Subscripts.
  void addSubscripts(int Array);

  bool isDeclaredInside(const clang::VarDecl &Variable) const {
    return Code.Uses.isDeclaredIn(Variable, *Root.Whole);
  }
  bool declares(int Statement, const clang::VarDecl &Variable) const;
  Decline unsupported(const clang::Stmt &At, const llvm::Twine &Why) const;

  reuse::Body &Code;
  const Settled &Model;
  const Unit &U;
  const reuse::Node &Root;
  const Editor &Text;
  VariableSet &Spoiled;
  Description Result;
  AffineNest &Nest = Result.Nest;
  Parameters Numbers;

  Position Current;
  std::vector<int> ModelLoops;
  std::vector<int64_t> Steps;
  std::map<const clang::VarDecl *, int> Defined;
  /// The variables that are declared between statements, and in which loop.
  llvm::MapVector<const clang::VarDecl *, int> Declared;
  /// The other variables that the nest changes, and the statements that use
  /// them.
  llvm::MapVector<const clang::VarDecl *, std::vector<int>> Scalars;
  std::map<const reuse::Base *, int> Arrays;
  std::map<std::tuple<std::string, reuse::Address>, int> Texts;
  std::map<int, bool> SetErrno; ///< By statement: to more than one value.
  VariableSet Outliving;
};

} // namespace hone::schedule

#endif
