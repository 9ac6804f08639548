#include "version/Qualifiable.h"

#include "version/Instantiations.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace hone {
namespace {

/// Expressions are visited before their operands, which they may excuse.
class UseFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit UseFinder(const ParmVarDecl &Parameter) : Parameter(Parameter) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCastExpr(const CastExpr *E) override {
    return (E->getCastKind() != CK_LValueToRValue &&
            E->getCastKind() != CK_ToVoid) ||
           excuse(E->getSubExpr());
  }
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    return !E->isAssignmentOp() || excuse(E->getLHS());
  }
  bool VisitUnaryOperator(const UnaryOperator *E) override {
    return !E->isIncrementDecrementOp() || excuse(E->getSubExpr());
  }
  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    return E->isArgumentType() || excuse(E->getArgumentExpr());
  }
  bool VisitOMPSimdDirective(const OMPSimdDirective *Simd) override {
    for (const OMPClause *Clause : Simd->clauses())
      for (const Stmt *Named : Clause->children())
        excuse(cast_or_null<Expr>(Named));
    return true;
  }
  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Type) override {
    return !names(Type.getUnderlyingExpr()) || report(Type.getUnderlyingExpr());
  }

  // As an expression, a reference has the type of what it refers to.
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return !names(E) || Excused.contains(E) ||
           Parameter.getType()->isReferenceType() || report(E);
  }

  const Expr *Found = nullptr;

private:
  bool names(const Expr *E) const {
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    return Name && Name->getDecl() == &Parameter;
  }

  bool excuse(const Expr *E) {
    E = E ? E->IgnoreParenImpCasts() : nullptr;
    if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(E))
      return excuse(Choice->getTrueExpr()) && excuse(Choice->getFalseExpr());
    Excused.insert(E);
    return true;
  }

  bool report(const Expr *E) {
    Found = E;
    return false;
  }

  const ParmVarDecl &Parameter;
  llvm::SmallPtrSet<const Expr *, 16> Excused;
};

} // namespace

const Expr *findUseOfType(const FunctionDecl &Function, unsigned Index) {
  for (const FunctionDecl *Instance : instancesOf(Function)) {
    UseFinder Search(*Instance->getParamDecl(Index));
    Search.TraverseDecl(Instance);
    if (Search.Found)
      return Search.Found;
  }
  return nullptr;
}

} // namespace hone
