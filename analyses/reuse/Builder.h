// Builds a Body. Statements.cpp, Accesses.cpp, Paths.cpp and Counters.cpp
// each hold a part.

#ifndef HONE_ANALYSES_REUSE_BUILDER_H
#define HONE_ANALYSES_REUSE_BUILDER_H

#include "hone/analyses/reuse/Body.h"

namespace hone::reuse {

class Builder {
public:
  explicit Builder(Body &Result)
      : U(Result.Model.Code.Code.U), AST(U.ast()), Result(Result),
        Code(Result.Model.Code), Uses(Result.Uses), Values(Result.Values) {}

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
  void fence(Reason Why, const clang::Stmt &At, const llvm::Twine &Text);

  // Accesses.
  struct Use {
    bool Reads = true, Writes = false;
    const clang::Expr *Update = nullptr;
    bool AllowsVariable = true;
  };
  void evaluate(const clang::Expr &E);
  void evaluateMaybe(const clang::Expr *E);
  void evaluateCall(const clang::CallExpr &Call);
  void addStepOf(const clang::CallExpr &Call, const Settled::Action &Made);
  void access(const clang::Expr &LValue, Use How);
  void record(const clang::Expr &LValue, Use How);
  /// Whether \p E could be evaluated again, with no effect and no other result.
  bool mayBeErrno(const Base &From, clang::QualType Type) const;
  bool isRepeatable(const clang::Expr &E) const;
  /// Evaluates the parts of \p LValue, without accessing it.
  void evaluateOperands(const clang::Expr &LValue);

  // Paths. These evaluate nothing.
  Address addressOf(const clang::Expr &LValue);
  Address addressOfVariable(const clang::Expr &Name);
  Address addressOfMember(const clang::MemberExpr &Member);
  Address targetOf(const clang::Expr &Pointer);
  Address advanced(Address A, const clang::Expr &By, int64_t Sign);
  const Base *baseFor(const clang::VarDecl &Variable);
  Address pathTo(const model::Address &At, clang::QualType Type);
  bool descend(Address &A, clang::QualType From, clang::QualType To,
               model::Address Rest) const;
  /// The value of an integer expression.
  Polynomial valueOf(const clang::Expr &E);
  // Counters.
  std::optional<Counter> counterOf(const clang::ForStmt &Loop);

  /// `<` or `>` if \p Counts is sure to end on \p Bound from that side.
  std::optional<clang::BinaryOperatorKind>
  approachOf(const Counter &Counts, const clang::Expr &Bound,
             const clang::ForStmt &Loop) const;

  void bound(Counter &Counts, const clang::ForStmt &Loop);

  /// A variable's value, for the rest of the block that sets it.
  struct Definition {
    const clang::Expr *Written;
    Address Target;
  };
  const Definition *definitionAt(const clang::Expr &Name);

  const Unit &U;
  const clang::ASTContext &AST;
  Body &Result;
  Settled &Code;
  const Usage &Uses;
  model::Terms &Values;

  Node *Current = nullptr;
  const Node *Repeater = nullptr;
  bool IsConditional = false;
  /// Statements around this one that must stay as they are.
  unsigned Sealed = 0;
  std::optional<Construct> Binder;
  unsigned LoopsToBind = 0;

  std::map<const clang::VarDecl *, Definition> Defined, DefinedAtSwitch;
};

} // namespace hone::reuse

#endif
