// Lvalues, and the loads and stores at them.

#include "recursion/slice/Evaluator.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

/// Each use of a variable may double the size of a value.
constexpr size_t MaxSize = 128;

static Value held(Value V) {
  V.IsHeld = true;
  return V;
}

Value Evaluator::evaluate(const Expr &E) {
  Value Result = compute(E);
  if (OnValue)
    OnValue(E, Result);
  return Result;
}

Value Evaluator::compute(const Expr &E) {
  if (std::optional<Polynomial> Constant = Names.constantAt(E))
    return numberOf(*Constant);
  if (const auto *Inside = dyn_cast<ParenExpr>(&E))
    return evaluate(*Inside->getSubExpr());
  if (const auto *Cleanups = dyn_cast<ExprWithCleanups>(&E);
      Cleanups && Cleanups->cleanupsHaveSideEffects())
    giveUp(E, "a destructor runs here");
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return evaluate(*Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E)) {
    // Its text is not copied, so it names the real variable.
    forEachIn(*Default->getExpr(), [&](const Stmt &Part) {
      if (const VarDecl *Variable = variableNamedBy(&Part);
          Variable && Names.isState(*Variable))
        Names.Yielded.Data.insert(Variable);
    });
    return evaluate(*Default->getExpr());
  }
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return choice(*Choice);
  return E.isGLValue() ? place(E) : rvalue(E);
}

Value Evaluator::place(const Expr &E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      return placeOf(*Variable->getCanonicalDecl(), E);
    if (isa<FunctionDecl>(Name->getDecl()))
      return {};
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E))
    return element(*Subscript);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return member(*Member);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return held(evaluate(*Temporary->getSubExpr()));
  if (isa<StringLiteral, PredefinedExpr>(E))
    return held({});
  if (const auto *Cast = dyn_cast<CastExpr>(&E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return evaluate(*Cast->getSubExpr());
  // These yield the place that they assign to.
  if (isa<UnaryOperator, BinaryOperator>(E))
    return rvalue(E);
  giveUp(E, "hone does not follow this expression");
  return {};
}

Value Evaluator::placeOf(const VarDecl &Variable, const Expr &Use) {
  if (Names.isState(Variable) && !Helpers.empty())
    Names.Yielded.Data.insert(&Variable);
  if (!Variable.hasLocalStorage() && !Names.isState(Variable) &&
      !Known.contains(&Variable))
    return {Value::Address, 0, &Names.arrayOf(Variable)};
  // A record that is passed by value is bound to its address too.
  Value Bound = Known.lookup(&Variable);
  if (Variable.getType()->isReferenceType() ||
      (Variable.getType()->isRecordType() && Bound.Memory)) {
    if (!Known.contains(&Variable))
      load({.Kind = Value::Local, .Variable = &Variable}, Use);
    return Bound;
  }
  return {.Kind = Value::Local, .Variable = &Variable};
}

Value Evaluator::member(const MemberExpr &E) {
  Value Record = evaluate(*E.getBase());
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field || Field->getType()->isReferenceType()) {
    giveUp(E, "hone does not follow this member");
    return {};
  }
  if (Record.IsHeld || (!E.isArrow() && E.getBase()->isPRValue()))
    return held({});
  const Array *Whole = Record.Memory;
  // A member's generated code has the access that the member has.
  bool IsAccessible =
      (Field->getAccess() != AS_private &&
       Field->getAccess() != AS_protected) ||
      Field->getParent()->Equals(Names.Code.Calls.entry().getDeclContext());
  bool HasName = Field->getIdentifier() && !Field->isBitField() &&
                 !Field->getParent()->isUnion() && IsAccessible;
  if (Whole && Record.Amount == 0 && Whole->Rank <= 1 && HasName &&
      Whole->Element->getAsRecordDecl() == Field->getParent())
    Record.Memory = &Names.memberOf(*Whole, Field->getName(), E.getType());
  else if (Whole &&
           E.isFlexibleArrayMemberLike(
               AST,
               LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete)) {
    observe(Record);
    Record.Amount = Polynomial::inexact();
  }
  // Otherwise the whole element stands for its part.
  return Record;
}

Value Evaluator::element(const ArraySubscriptExpr &E) {
  const auto *Decay = dyn_cast<ImplicitCastExpr>(E.getBase()->IgnoreParens());
  if (!Decay || Decay->getCastKind() != CK_ArrayToPointerDecay) {
    Value Base = evaluate(*E.getBase());
    return advance(Base, E.getType(), evaluate(*E.getIdx()));
  }
  Value Whole = evaluate(*Decay->getSubExpr());
  if (Whole.Memory && Names.holds(*Whole.Memory, E.getType()))
    return advance(Whole, E.getType(), evaluate(*E.getIdx()));
  use(*E.getIdx());
  return Whole.IsHeld ? held({}) : Whole;
}

Value Evaluator::advance(Value Pointer, QualType Pointee, const Value &By) {
  if (Pointer.Kind == Value::Address && By.Kind == Value::Number) {
    Polynomial Moved =
        Pointer.Amount + By.Amount * Names.sizeIn(*Pointer.Memory, Pointee);
    if (Moved.isExact())
      return {Value::Address, Moved, Pointer.Memory};
  }
  observe(By);
  if (Pointer.Kind == Value::Local)
    return Pointer;
  observe(Pointer);
  if (Pointer.Kind != Value::Address)
    return {};
  Pointer.Amount = Polynomial::inexact();
  return Pointer;
}

Value Evaluator::addressOf(Value Place, QualType Type) {
  if (Place.Kind == Value::Local ||
      (Place.Memory && !Place.IsHeld && Names.holds(*Place.Memory, Type)))
    return Place;
  observe(Place);
  return {};
}

void Evaluator::access(const Value &Place, const Expr &E, bool Writes) {
  if (E.getType().isVolatileQualified() || E.getType()->isAtomicType())
    giveUp(E, "this access is volatile or atomic");
  const Array *Memory = Place.Memory;
  if (Memory && Place.Amount.isExact() && !Names.Known.isFixed(Place.Amount))
    Does.Observed.push_back(Place.Amount);
  if (Memory && Memory->IsPrivate) {
    if (Writes)
      Clobbered.insert(Memory->Root);
    return;
  }
  Does.Accesses.push_back(
      {.Memory = Memory,
       .Offset = Memory && Place.Amount.isExact() ? std::optional(Place.Amount)
                                                  : std::nullopt,
       // What is stored in a union may be read as any of its types.
       .Type = Memory && Names.holds(*Memory, E.getType()) ? E.getType()
               : isa<MemberExpr>(E.IgnoreParens())         ? AST.CharTy
                                                           : E.getType(),
       .Writes = Writes,
       .When = Names.Known.possibly(Here),
       .IsCertain = !Uncertainty && !MayHaveLeft,
       .Where = E.getExprLoc()});
}

Value Evaluator::load(const Value &Place, const Expr &E) {
  if (Place.IsHeld) {
    Value Held = Place;
    Held.IsHeld = false;
    return Held.Kind == Value::Copy && !Held.Variable ? Value() : Held;
  }
  if (Place.Kind == Value::Local) {
    const VarDecl *Variable = Place.Variable;
    if (const auto *Bound = Known.find(Variable); Bound != Known.end()) {
      bool IsLarge = Names.Known.sizeOf(Bound->second.Amount) > MaxSize;
      if (Bound->second.Kind == Value::Unknown || IsLarge)
        Clobbered.insert(Variable);
      if (!IsLarge &&
          AST.hasSameUnqualifiedType(Variable->getType(), E.getType()))
        return Bound->second;
      observe(Bound->second);
      return {};
    }
    UsesData = true;
    if (E.getType().isVolatileQualified())
      giveUp(E, "this access is volatile or atomic");
    if (!Inner.contains(Variable) && !Defined.contains(Variable))
      Does.LiveIn.insert(Variable);
    return {};
  }

  access(Place, E, /*Writes=*/false);
  const Array *Memory = Place.Memory;
  if (Memory && Memory->Rank == 0 && Place.Amount == 0 &&
      Names.holds(*Memory, E.getType())) {
    if (integerTypeOf(E.getType(), AST) && Names.relyOn(*Memory))
      return numberOf(Names.contentOf(*Memory, *Memory));
    if (E.getType()->isObjectPointerType() && Names.relyOn(*Memory))
      return {Value::Address, 0, &Names.pointeeOf(*Memory)};
  }
  UsesData = true;
  if (Memory && E.getType()->isPointerType() &&
      Names.holds(*Memory, E.getType()))
    return Names.rowAt(Place, E.getType()->getPointeeType()).value_or(Value());
  return {};
}

void Evaluator::store(const Value &Place, const Expr &E, const Value &Stored) {
  const VarDecl *Variable =
      Place.Kind == Value::Local && !Place.IsHeld ? Place.Variable : nullptr;
  bool IsWhole = Variable && isa<DeclRefExpr>(E.IgnoreParens()) &&
                 AST.hasSameUnqualifiedType(Variable->getType(), E.getType());
  if (IsControl && IsWhole && Known.contains(Variable) && isControl(Stored) &&
      !Uncertainty && Helpers.empty()) {
    Known[Variable] = Stored;
    return;
  }
  observe(Stored);
  UsesData = true;
  if (Place.IsHeld) {
    if (Place.Kind != Value::Unknown)
      giveUp(E, "this changes a temporary");
    return;
  }
  if (!Variable)
    return access(Place, E, /*Writes=*/true);
  if (Known.contains(Variable))
    Clobbered.insert(Variable);
  if (E.getType().isVolatileQualified())
    giveUp(E, "this access is volatile or atomic");
  if (Inner.contains(Variable))
    return;
  Does.Assigned.insert(Variable);
  if (IsWhole)
    Defined.insert(Variable);
  else if (!Defined.contains(Variable))
    Does.LiveIn.insert(Variable);
}

void Evaluator::observe(const Value &V) {
  if (V.Amount.isExact() && !Names.Known.isFixed(V.Amount))
    Does.Observed.push_back(V.Amount);
  const VarDecl *Variable = V.Kind == Value::Local            ? V.Variable
                            : V.Memory && V.Memory->IsPrivate ? V.Memory->Root
                                                              : nullptr;
  if (!Variable)
    return;
  // Whoever has the address may read or write at any time.
  UsesData = true;
  if (Known.contains(Variable) && !Variable->getType().isConstQualified())
    Clobbered.insert(Variable);
  else if (Known.contains(Variable) && V.Kind == Value::Local)
    observe(Known.lookup(Variable));
  if (Inner.contains(Variable))
    return;
  if (!Known.contains(Variable)) {
    Does.LiveIn.insert(Variable);
    Does.Assigned.insert(Variable);
  }
  if (!Does.Escape)
    Does.Escape = Names.say(Variable->getLocation(),
                            "the address of '" + Variable->getName() +
                                "' may outlive its statement");
}

void Evaluator::observe(const Formula &F) {
  for (const Polynomial &Each : F.tests())
    if (!Names.Known.mentions(Each, Symbol::Data))
      observe(numberOf(Each));
}

} // namespace hone::recursion
