#include "reuse/Builder.h"

#include "hone/analyses/Hazards.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::reuse {

/// Whether \p E does nothing but compute with its children.
static bool onlyComputes(const Expr &E) {
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&E))
    return !isa<CXXDynamicCastExpr>(Cast) &&
           !Cast->getTypeAsWritten()->isVariablyModifiedType();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return !isa<BindingDecl>(Name->getDecl());
  if (const auto *Cleanups = dyn_cast<ExprWithCleanups>(&E))
    return !Cleanups->cleanupsHaveSideEffects();
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
             ImaginaryLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
             GNUNullExpr, CXXThisExpr, ParenExpr, ImplicitCastExpr,
             UnaryOperator, BinaryOperator, ConditionalOperator,
             ArraySubscriptExpr, MemberExpr, ConstantExpr,
             SubstNonTypeTemplateParmExpr, MaterializeTemporaryExpr,
             CompoundLiteralExpr, ImplicitValueInitExpr,
             CXXScalarValueInitExpr>(E) ||
         (isa<InitListExpr>(E) &&
          (!cast<InitListExpr>(E).hasArrayFiller() ||
           isa<ImplicitValueInitExpr>(cast<InitListExpr>(E).getArrayFiller())));
}

/// Whether \p E is `threadIdx.x` or the like.
static bool isGeometry(const Unit &U, const Stmt &E) {
  const auto *Property = dyn_cast<PseudoObjectExpr>(&E);
  const auto *Member =
      Property ? dyn_cast<MSPropertyRefExpr>(Property->getSyntacticForm())
               : nullptr;
  return Member && U.ast().getLangOpts().CUDA &&
         !U.isUserCode(Member->getPropertyDecl()->getLocation());
}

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
    return evaluateCall(*Call);
  if (isa<DeclRefExpr>(E))
    definitionAt(E);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E);
      Made && Made->getConstructor()->isTrivial()) {
    for (const Expr *Copied : Made->arguments())
      access(*Copied, {});
    return;
  }
  if (isa<StmtExpr>(E))
    return fence(Reason::OpaqueCall, E,
                 "hone does not follow an assertion, or other statements "
                 "within an expression");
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

void Builder::evaluateCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (isa<CXXOperatorCallExpr>(Call) && Callee && Callee->isTrivial() &&
      Callee->getOverloadedOperator() == OO_Equal) {
    access(*Call.getArg(1), {});
    return access(*Call.getArg(0), {false, true, &Call});
  }
  if (Result.Model.hidesSteps(Call))
    return fence(Reason::OpaqueCall, Call,
                 "hone does not follow " + quoted(U, Call));
  // Of an lvalue the callee gets the address; the model says what it does
  // there.
  evaluateOperands(Call);
  for (const Settled::Action *Each : Result.Model.stepsOf(Call))
    addStepOf(Call, *Each);
}

void Builder::addStepOf(const CallExpr &Call, const Settled::Action &Made) {
  std::optional<Decline> Hazard = hazardOf(Code, Made);
  const model::Access *Own = Made.Kind == model::Step::Access
                                 ? &Code.Model.Accesses[Made.Number]
                                 : nullptr;
  if (!Hazard && Made.Kind == model::Step::Event)
    if (const model::Event &Event = Code.Model.Events[Made.Number];
        Event.Kind == model::Event::Leaves ||
        Event.Kind == model::Event::Barrier)
      Hazard = {Event.Kind == model::Event::Leaves ? Reason::OpaqueCall
                                                   : Reason::Synchronisation,
                Event.Where,
                "'" + Event.Name +
                    (Event.Kind == model::Event::Leaves
                         ? "' ends the program"
                         : "' lets other threads access any memory")};
  if (!Hazard && Own && Own->IsShared)
    Hazard = {Reason::Synchronisation, Own->Where,
              quoted(U, Call) + " makes an atomic access"};
  if (Hazard) {

    Current->Fence = Current->Fence ? Current->Fence : Hazard;
    return;
  }
  // No store reaches a steady load that anything relies on.
  auto Steady = Own ? Code.Steady.find(Made.Number) : Code.Steady.end();
  if (!Own || Made.IsFinal || Code.isPrivate(Own->At) ||
      (Steady != Code.Steady.end() && Steady->second.IsReliedOn))
    return;
  Reference &Added = Result.References.emplace_back(
      &Call, pathTo(Own->At, Call.getType()), Own->Reads, Own->Writes, nullptr,
      /*IsConditional=*/true);
  Added.At.IsExact &=
      Own->Size ==
      Polynomial(Call.getType()->isArithmeticType()
                     ? AST.getTypeSizeInChars(Call.getType()).getQuantity()
                     : 0);
  if (!Added.At.IsExact)
    Added.At.Path.clear();
  Added.In = Current;
  Added.Repeater = Repeater;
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
  if (!How.Writes && extremeTakenBy(E)) {
    for (const Expr *Argument : cast<CallExpr>(E).arguments())
      access(*Argument, {});
    return;
  }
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

bool Builder::isRepeatable(const Expr &E) const {
  return !E.HasSideEffects(AST, /*IncludePossibleEffects=*/false) &&
         Result.Model.readsSteadily(E);
}

/// The guard cannot name `errno`, to which a pointer could lead.
bool Builder::mayBeErrno(const Base &From, QualType Type) const {
  return From.Kind != Base::Object && Type->isIntegerType() &&
         AST.getTypeSize(Type) == AST.getTypeSize(AST.IntTy) &&
         llvm::any_of(Code.Model.Events, [](const model::Event &Each) {
           return Each.Kind == model::Event::SetsErrno;
         });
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

  Reference &Made =
      Result.References.emplace_back(&LValue, addressOf(LValue), How.Reads,
                                     How.Writes, How.Update, IsConditional);
  Made.In = Current;
  Made.Repeater = Repeater;
  const Base *From = Made.At.From;

  Made.IsReplaceable = How.AllowsVariable && From && !From->IsLocal &&
                       !From->IsPrivate && Made.At.IsExact &&
                       !Made.At.Path.empty() && isRepeatable(LValue) &&
                       Type->isBuiltinType() && Type->isArithmeticType() &&
                       !mayBeErrno(*From, Type);

  // One edit cannot lie in another.
  if (Made.IsReplaceable)
    for (Reference &Inner :
         llvm::drop_begin(llvm::reverse(Result.References))) {
      if (Inner.In != Current)
        break;
      Inner.IsReplaceable &= !contains(
          LValue, [&](const Stmt &Part) { return &Part == Inner.Written; });
    }
}

} // namespace hone::reuse
