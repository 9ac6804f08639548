#include "reuse/Builder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::reuse {

static bool isUpdate(const Expr &E) {
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  return (Binary && Binary->isAssignmentOp()) ||
         (Unary && Unary->isIncrementDecrementOp());
}

/// \p E without what leaves an lvalue the same object.
static const Expr &bare(const Expr &E) {
  const Expr *Inner = E.IgnoreParens();
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Inner);
  return Cast && Cast->getCastKind() == CK_NoOp ? bare(*Cast->getSubExpr())
                                                : *Inner;
}

void Builder::evaluateMaybe(const Expr *E) {
  llvm::SaveAndRestore Maybe(IsConditional, true);
  if (E)
    evaluate(*E);
}

void Builder::evaluate(const Expr &E) {
  const auto *Cast = dyn_cast<CastExpr>(&E);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (isGeometry(U, E) ||
      (isa<UnaryExprOrTypeTraitExpr, CXXDefaultArgExpr>(E) &&
       E.isEvaluatable(AST)))
    return;
  if (Cast && llvm::is_contained({CK_LValueToRValue, CK_LValueToRValueBitCast},
                                 Cast->getCastKind()))
    return access(*Cast->getSubExpr(),
                  {.AllowsVariable = Cast->getCastKind() == CK_LValueToRValue});
  if (isUpdate(E)) {
    if (Binary)
      evaluate(*Binary->getRHS());
    return access(*cast<Expr>(*E.child_begin()),
                  {!Binary || Binary->isCompoundAssignmentOp(), true, &E});
  }
  if (Binary && Binary->isLogicalOp()) {
    evaluate(*Binary->getLHS());
    return evaluateMaybe(Binary->getRHS());
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    evaluate(*Choice->getCond());
    evaluateMaybe(Choice->getTrueExpr());
    return evaluateMaybe(Choice->getFalseExpr());
  }
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return evaluateCall(*Call, /*IsResultLoaded=*/false);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E);
      Made && Made->getConstructor()->isTrivial()) {
    for (const Expr *Copied : Made->arguments())
      access(*Copied, {});
    return;
  }
  if (!onlyComputes(E) || (E.isGLValue() && !isa<DeclRefExpr>(E) &&
                           E.getType().isVolatileQualified()))
    return fence(isa<AtomicExpr>(E) ? Reason::Synchronisation
                                    : Reason::OpaqueCall,
                 E, "hone does not follow " + quoted(U, E));
  evaluateOperands(E);
}

void Builder::evaluateOperands(const Expr &LValue) {
  for (const Stmt *Child : childrenOf(LValue))
    evaluate(*cast<Expr>(Child));
}

void Builder::evaluateCall(const CallExpr &Call, bool IsResultLoaded) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (isa<CXXOperatorCallExpr>(Call) && Callee && Callee->isTrivial() &&
      Callee->getOverloadedOperator() == OO_Equal && !IsResultLoaded) {
    access(*Call.getArg(1), {});
    return access(*Call.getArg(0), {false, true, &Call});
  }
  if (!isSelfContained(U, Call) || (Call.isGLValue() && !IsResultLoaded))
    return fence(
        Reason::OpaqueCall, Call,
        (Callee ? "'" + Callee->getNameAsString() + "'" : "this call") +
            " may access any memory");
  for (const Expr *Argument : Call.arguments())
    if (Argument->isGLValue())
      // The user's own function could tell a variable by its address.
      access(*Argument,
             {.AllowsVariable = !U.isUserCode(Callee->getLocation())});
    else
      evaluate(*Argument);
}

void Builder::access(const Expr &LValue, Use How) {
  const Expr &E = bare(LValue);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    evaluate(*Choice->getCond());
    llvm::SaveAndRestore Maybe(IsConditional, true);
    How.AllowsVariable &= !How.Writes;
    access(*Choice->getTrueExpr(), How);
    return access(*Choice->getFalseExpr(), How);
  }
  if (!How.Writes && isa<CallExpr>(E))
    return evaluateCall(cast<CallExpr>(E), /*IsResultLoaded=*/true);
  if (!How.Writes &&
      (isUpdate(E) ||
       isa<MaterializeTemporaryExpr, StringLiteral, CompoundLiteralExpr>(E) ||
       E.isPRValue()))
    return evaluate(E);
  if (E.getType().isVolatileQualified() || E.getType()->isAtomicType())
    return fence(Reason::Synchronisation, E,
                 quoted(U, E) + " is volatile or atomic");
  evaluate(E);
  record(E, How);
}

bool Builder::isTrusted(const VarDecl &Variable) const {
  if (Variable.getTLSKind() || Variable.hasAttr<OMPThreadPrivateDeclAttr>() ||
      Variable.hasAttr<CUDASharedAttr>())
    return false;
  return !Uses.isExposed(Variable) ||
         (Given == Trust::ExposedVariables &&
          !Variable.getType().getNonReferenceType().isVolatileQualified() &&
          !Uses.changesIn(Variable, Result.Whole));
}

void Builder::record(const Expr &LValue, Use How) {
  QualType Type = LValue.getType();
  const VarDecl *Scalar =
      Type->isScalarType() ? variableNamedBy(&LValue) : nullptr;
  if (Scalar && How.Writes) {
    const auto *Set = dyn_cast<BinaryOperator>(How.Update);
    bool Accumulates =
        How.Reads || (Set && contains(*Set->getRHS(), [&](const Stmt &Part) {
                        return variableNamedBy(&Part) == Scalar;
                      }));
    Result.Assignments.push_back({Scalar, Current, Accumulates, IsConditional});
  }
  if (Scalar && !Uses.isExposed(*Scalar))
    return;

  unsigned Before = Unknowns;
  Reference &Made =
      Result.References.emplace_back(&LValue, addressOf(LValue), How.Reads,
                                     How.Writes, How.Update, IsConditional);
  Made.In = Current;
  Made.Repeater = Repeater;
  const Base *From = Made.At.From;
  // An unknown may have cancelled out, but the text would still evaluate it.
  Made.IsReplaceable = How.AllowsVariable && From && !From->IsLocal &&
                       !From->IsPrivate && Made.At.IsExact &&
                       !Made.At.Path.empty() && Unknowns == Before &&
                       Type->isBuiltinType() && Type->isArithmeticType();
  Result.MayWriteAnywhere |= How.Writes && !From;
  if (Scalar && From && Made.At.Path.empty() && isTrusted(*Scalar) &&
      (Type->isIntegerType() || Type->isPointerType()))
    Result.Trusted.push_back(&Made);
}

} // namespace hone::reuse
