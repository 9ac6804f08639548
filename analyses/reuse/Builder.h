// Builds a Body. Statements.cpp, Accesses.cpp, Subscripts.cpp and Counters.cpp
// each hold a part.

#ifndef HONE_ANALYSES_REUSE_BUILDER_H
#define HONE_ANALYSES_REUSE_BUILDER_H

#include "hone/analyses/reuse/Body.h"

namespace hone::reuse {

class Builder {
public:
  Builder(const Unit &U, const NamedConstants &Constants, Trust Given,
          Body &Result)
      : U(U), AST(U.ast()), Constants(Constants), Given(Given), Result(Result),
        Uses(Result.Uses), Values(Result.Values) {}

  void run();

private:
  // Statements.
  Node &open(Node::NodeKind Kind, const clang::Stmt &Whole,
             const clang::Stmt &Core);
  void close();
  void addStatement(const clang::Stmt &Whole, const clang::Stmt &Core);
  Node &addBlock(const clang::Stmt &S);
  void addLoop(const clang::Stmt &Whole, const clang::Stmt &Core);
  void addBranch(const clang::Stmt &Whole, const clang::Stmt &Core);
  void addConstruct(const clang::Stmt &Whole, const Construct &Directive);
  void addSimple(const clang::Stmt *S);
  void addDeclaration(const clang::Decl &D);
  void addJump(const clang::Stmt &Jump);
  void define(const clang::VarDecl &Variable, const clang::Expr &Value);
  /// Whether this thread or another may change \p P while \p S runs.
  bool mayChange(const Polynomial &P, const clang::Stmt &S) const;
  void fence(Reason Why, const clang::Stmt &At, const llvm::Twine &Text);

  // Accesses.
  struct Use {
    bool Reads = true, Writes = false;
    const clang::Expr *Update = nullptr;
    bool AllowsVariable = true;
  };
  void evaluate(const clang::Expr &E);
  void evaluateMaybe(const clang::Expr *E);
  void evaluateCall(const clang::CallExpr &Call, bool IsResultLoaded);
  void access(const clang::Expr &LValue, Use How);
  void record(const clang::Expr &LValue, Use How);
  bool isTrusted(const clang::VarDecl &Variable) const;
  /// Evaluates the parts of \p LValue, without accessing it.
  void evaluateOperands(const clang::Expr &LValue);

  // Subscripts. These evaluate nothing.
  Address addressOf(const clang::Expr &LValue);
  Address addressOfVariable(const clang::Expr &Name);
  Address addressOfMember(const clang::MemberExpr &Member);
  Address targetOf(const clang::Expr &Pointer);
  Address advanced(Address A, const clang::Expr &By, int64_t Sign);
  const Base *baseFor(Base::BaseKind Kind, const clang::VarDecl &Variable);
  /// The value of an integer expression.
  Polynomial valueOf(const clang::Expr &E);
  /// A number that is congruent to it, modulo the size of its type.
  Polynomial residueOf(const clang::Expr &E);
  Polynomial residueOfCast(const clang::CastExpr &Cast);
  Polynomial residueOfOperator(const clang::BinaryOperator &Operator);
  Polynomial valueOfChoice(const clang::ConditionalOperator &Choice);
  Polynomial valueOfCall(const clang::CallExpr &Call);
  Polynomial valueOfName(const clang::Expr &Name);
  Polynomial unknown(const clang::Expr &E);
  IntegerType typeOf(clang::QualType Type) const;
  bool wraps(clang::QualType Type) const;

  // Counters.
  std::optional<Counter> counterOf(const clang::ForStmt &Loop);
  std::optional<Polynomial> strideOf(const clang::ForStmt &Loop,
                                     const clang::VarDecl &Variable);
  /// `<` or `>` if \p Counts is sure to end on \p Bound from that side.
  std::optional<clang::BinaryOperatorKind>
  approachOf(const Counter &Counts, const clang::Expr &Bound,
             const clang::ForStmt &Loop) const;
  /// Adds what \p Test shows to be at least 0, if its truth is \p Holds.
  void addFacts(const clang::Expr &Test, bool Holds, Node &Block);
  void bound(Counter &Counts, const clang::ForStmt &Loop);

  /// A variable's value, for the rest of the block that sets it.
  struct Definition {
    const clang::Expr *Written;
    Polynomial Number;
    Address Target;
  };
  const Definition *definitionAt(const clang::Expr &Name);

  const Unit &U;
  const clang::ASTContext &AST;
  const NamedConstants &Constants;
  Trust Given;
  Body &Result;
  const Usage &Uses;
  Atoms &Values;

  Node *Current = nullptr;
  const Node *Repeater = nullptr;
  bool IsConditional = false;
  /// Statements around this one that must stay as they are.
  unsigned Sealed = 0;
  std::optional<Construct> Binder;
  unsigned LoopsToBind = 0;
  unsigned Unknowns = 0; ///< How many were made so far.
  std::map<const clang::VarDecl *, Definition> Defined, DefinedAtSwitch;
  llvm::SmallPtrSet<const clang::VarDecl *, 4> Privatised;
};

/// Whether \p Call accesses no memory but its callee's own variables, and the
/// numbers that it is given by constant reference.
bool isSelfContained(const Unit &U, const clang::CallExpr &Call);

/// Whether \p E does nothing but compute with its children.
bool onlyComputes(const clang::Expr &E);
/// Whether \p Variable comes and goes without running any code.
bool isInert(const clang::VarDecl &Variable);
/// Whether \p E is `threadIdx.x` or the like.
bool isGeometry(const Unit &U, const clang::Stmt &E);

} // namespace hone::reuse

#endif
