// Runs source code on control values, and notes what else it does.
//
// A value is either known exactly, provided that the Bounds hold, or Unknown.
// Whenever a known value flows into an unknown one, it is noted as observed.

#ifndef HONE_ANALYSES_RECURSION_SLICE_EVALUATOR_H
#define HONE_ANALYSES_RECURSION_SLICE_EVALUATOR_H

#include "recursion/slice/Context.h"

namespace hone::recursion {

inline Value numberOf(Polynomial Amount) {
  return Amount.isExact() ? Value{Value::Number, std::move(Amount)} : Value();
}

/// Whether generated code can compute \p V without the code that yields it.
inline bool isControl(const Value &V) {
  return V.Kind != Value::Unknown && V.Kind != Value::Local && !V.IsHeld &&
         V.Amount.isExact() &&
         (!V.Memory || (V.Memory->IsNameable && !V.Memory->RowPitch));
}

class Evaluator {
public:
  Evaluator(Context &Names, Bindings Known)
      : Known(std::move(Known)), Names(Names), AST(Names.AST) {}

  /// For an lvalue, its address.
  Value evaluate(const clang::Expr &E);
  /// Has atoms of kind Data where data decides.
  Formula condition(const clang::Expr &E);
  void run(const clang::Stmt &S);
  /// Evaluates \p E for a consumer that is not control.
  void use(const clang::Expr &E) { observe(evaluate(E)); }
  /// What \p Variable is set to by the initialiser or argument \p E.
  Value initialiser(const clang::VarDecl &Variable, const clang::Expr &E);
  /// If \p Loop counts in steps between control values, binds its counter.
  std::optional<Level> open(const clang::ForStmt &Loop);

  /// Whether all that was evaluated is control.
  bool foundOnlyControl() const {
    return !UsesData && !Does.Opaque && !Does.Ordered && !Does.Escape &&
           Clobbered.empty();
  }

  Bindings Known;
  Effects Does;
  /// No less than where the current code runs.
  Formula Here;
  /// Assignments change Known. Otherwise they clobber it.
  bool IsControl = false;
  llvm::SetVector<const clang::VarDecl *> Clobbered;
  /// Data variables that have been set for certain.
  llvm::DenseSet<const clang::VarDecl *> Defined;

  const clang::CallExpr *Hole = nullptr;
  /// If set, takes the other recursive calls.
  std::function<void(const clang::CallExpr &, llvm::ArrayRef<Value>,
                     llvm::ArrayRef<Level>)>
      OnRecursion;
  /// If set, sees and may change the value of each expression.
  std::function<void(const clang::Expr &, Value &)> OnValue;

private:
  struct Activation {
    const clang::FunctionDecl *Function;
    std::vector<std::pair<Formula, Value>> Results;
    Formula Rest; ///< Where it is now, from its own start.
    size_t OuterLoops = 0;
  };

  // Places.cpp
  Value compute(const clang::Expr &E);
  Value place(const clang::Expr &E);
  Value placeOf(const clang::VarDecl &Variable, const clang::Expr &Use);
  Value member(const clang::MemberExpr &E);
  Value element(const clang::ArraySubscriptExpr &E);
  Value advance(Value Pointer, clang::QualType Pointee, const Value &By);
  Value addressOf(Value Place, clang::QualType Type);
  Value load(const Value &Place, const clang::Expr &E);
  void store(const Value &Place, const clang::Expr &E, const Value &Stored);
  void access(const Value &Place, const clang::Expr &E, bool Writes);
  void observe(const Value &V);
  void observe(const Formula &F);

  // Arithmetic.cpp
  Value rvalue(const clang::Expr &E);
  Value truthOf(const clang::Expr &E);
  Value cast(const clang::CastExpr &E);
  Value unary(const clang::UnaryOperator &E);
  Value binary(const clang::BinaryOperator &E);
  Value assign(const clang::BinaryOperator &E, Value &Place);
  Value combine(clang::BinaryOperatorKind Operator, const Value &A,
                const Value &B, clang::QualType Type);
  Value divide(clang::BinaryOperatorKind Operator, const Polynomial &A,
               const Polynomial &B);
  Value convert(const Value &V, clang::QualType From, clang::QualType To);
  Value bounded(Polynomial Amount, clang::QualType Type, bool IsArithmetic);
  Value choice(const clang::ConditionalOperator &E);
  Formula compare(const clang::BinaryOperator &E);
  Formula dataDecides();
  void under(const Formula &Test, llvm::function_ref<void()> Do);

  // Statements.cpp
  void declare(const clang::VarDecl &Variable);
  void branch(const clang::IfStmt &If);
  void loop(const clang::ForStmt &For);
  void leave(const clang::ReturnStmt &Return);
  void giveUp(const clang::Stmt &S, const llvm::Twine &Why);

  // Calls.cpp
  Value call(const clang::CallExpr &E);
  std::optional<Value> container(const clang::CallExpr &E,
                                 const clang::CXXMethodDecl &Method);
  std::optional<Value> library(const clang::CallExpr &E,
                               const clang::FunctionDecl &Callee);
  Value inlined(const clang::CallExpr &E, const clang::FunctionDecl &Callee);

  Context &Names;
  clang::ASTContext &AST;
  bool UsesData = false;
  unsigned Uncertainty = 0; ///< How many conditions lie around this code.
  bool MayHaveLeft = false;
  llvm::DenseSet<const clang::VarDecl *> Inner; ///< Declared in this code.
  std::vector<Activation> Helpers;
  std::vector<Level> Loops; ///< One without a Source is not control.
};

} // namespace hone::recursion

#endif
