#include "reuse/Builder.h"

#include "hone/analyses/Names.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::reuse {

const Builder::Definition *Builder::definitionAt(const Expr &Name) {
  auto Known = Defined.find(variableNamedBy(&Name));
  if (Known == Defined.end())
    return nullptr;
  Result.Definitions[Name.IgnoreParens()] = Known->second.Written;
  return &Known->second;
}

const Base *Builder::baseFor(Base::BaseKind Kind, const VarDecl &Variable) {
  for (const Base &Each : Result.Bases)
    if (Each.Kind == Kind && Each.Variable == &Variable)
      return &Each;
  bool IsShared = Variable.hasAttr<CUDASharedAttr>();
  return &Result.Bases.emplace_back(
      Kind, &Variable,
      Variable.hasLocalStorage() && Uses.isDeclaredIn(Variable, Result.Whole),
      IsShared || Privatised.contains(&Variable));
}

/// Whether code outside the region can write \p Name as the region does.
static bool isNameable(const DeclRefExpr &Name) {
  return !Name.hasExplicitTemplateArgs() &&
         (!Name.hasQualifier() || isGloballyNamed(*Name.getDecl()));
}

Address Builder::addressOfVariable(const Expr &Name) {
  const VarDecl *Variable = variableNamedBy(&Name);
  if (!Variable || !isNameable(cast<DeclRefExpr>(Name)) ||
      Variable->getTLSKind() || Variable->hasAttr<OMPThreadPrivateDeclAttr>() ||
      Variable->hasAttr<AliasAttr>())
    return {};
  bool IsInside = Uses.isDeclaredIn(*Variable, Result.Whole);
  if (!Variable->getType()->isReferenceType())
    return IsInside && !Variable->hasLocalStorage() &&
                   !Variable->hasAttr<CUDASharedAttr>()
               ? Address()
               : Address{baseFor(Base::Object, *Variable)};
  if (const Definition *Known = definitionAt(Name))
    return Known->Target;
  return IsInside ? Address() : Address{baseFor(Base::Referee, *Variable)};
}

Address Builder::addressOfMember(const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field || Field->getType()->isReferenceType())
    return {};
  // Such an array reaches beyond its struct.
  if (const ArrayType *Array = Field->getType()->getAsArrayTypeUnsafe();
      Array && (!isa<ConstantArrayType>(Array) ||
                cast<ConstantArrayType>(Array)->getZExtSize() <= 1))
    return {};
  Address A = Member.isArrow() ? targetOf(*Member.getBase())
                               : addressOf(*Member.getBase());
  A.IsExact &= !Field->getParent()->isUnion() && !Field->isBitField();
  if (A.IsExact)
    A.Path.push_back({Field});
  return A;
}

Address Builder::addressOf(const Expr &LValue) {
  const Expr &E = *LValue.IgnoreParens();
  if (isa<DeclRefExpr>(E))
    return addressOfVariable(E);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return addressOfMember(*Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return advanced(targetOf(*Element->getBase()), *Element->getIdx(), 1);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_Deref)
    return targetOf(*Unary->getSubExpr());
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return addressOf(*Cast->getSubExpr());
  return {};
}

/// An exact result ends in a subscript, which pointer arithmetic changes.
Address Builder::targetOf(const Expr &Pointer) {
  const Expr &E = *Pointer.IgnoreParens();
  if (!E.getType()->isPointerType())
    return {};
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E);
      Binary && Binary->isAdditiveOp()) {
    const Expr *From = Binary->getLHS(), *By = Binary->getRHS();
    if (By->getType()->isPointerType())
      std::swap(From, By);
    return advanced(targetOf(*From), *By,
                    Binary->getOpcode() == BO_Add ? 1 : -1);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_AddrOf) {
    Address A = addressOf(*Unary->getSubExpr());
    return A.IsExact && !A.Path.empty() && !A.Path.back().Member ? A
                                                                 : Address();
  }
  const auto *Cast = dyn_cast<CastExpr>(&E);
  if (!Cast)
    return {};
  const Expr &Inner = *Cast->getSubExpr()->IgnoreParens();
  if (Cast->getCastKind() == CK_NoOp)
    return targetOf(Inner);
  if (Cast->getCastKind() == CK_ArrayToPointerDecay) {
    Address A = addressOf(Inner);
    if (A.IsExact)
      A.Path.emplace_back();
    return A;
  }
  const VarDecl *Variable = variableNamedBy(&Inner);
  if (Cast->getCastKind() != CK_LValueToRValue || !isa<DeclRefExpr>(Inner) ||
      !Variable || Variable->getType()->isReferenceType())
    return {};
  if (const Definition *Known = definitionAt(Inner))
    return Known->Target;
  if (!isTrusted(*Variable) || !isNameable(cast<DeclRefExpr>(Inner)) ||
      Uses.changesIn(*Variable, Result.Whole))
    return {};
  return {baseFor(Base::Pointee, *Variable), {Step()}};
}

Address Builder::advanced(Address A, const Expr &By, int64_t Sign) {
  // Addresses wrap around just as the widest integers do.
  Polynomial Distance =
      typeOf(By.getType()).Bits == 64 ? residueOf(By) : valueOf(By);
  if (!A.From || !A.IsExact)
    return A;
  Polynomial &Index = A.Path.back().Index;
  Index = Index + Distance * Sign;
  if (!Index.isExact())
    Index = unknown(By);
  return A;
}

IntegerType Builder::typeOf(QualType Type) const {
  return {AST.getIntWidth(Type), Type->isSignedIntegerOrEnumerationType()};
}

bool Builder::wraps(QualType Type) const {
  return !typeOf(Type).Signed || AST.getLangOpts().isSignedOverflowDefined() ||
         AST.isPromotableIntegerType(Type);
}

Polynomial Builder::unknown(const Expr &E) {
  return Values.intern({.Kind = Atom::Unknown,
                        .Origin = &E,
                        .Variant = int(++Unknowns),
                        .Type = typeOf(E.getType()).code()});
}

Polynomial Builder::valueOf(const Expr &E) {
  Polynomial Residue = residueOf(E);
  const Expr &Inner = *E.IgnoreParens();
  bool IsValue = !wraps(E.getType());
  if (const auto *Cast = dyn_cast<CastExpr>(&Inner);
      Cast && Cast->getSubExpr()->getType()->isIntegerType()) {
    IntegerType From = typeOf(Cast->getSubExpr()->getType()),
                To = typeOf(E.getType());
    if (From == To && Cast->getCastKind() != CK_LValueToRValue &&
        !Constants.hiddenAt(&Inner) && !Constants.hiddenAt(&E))
      return valueOf(*Cast->getSubExpr());
    IsValue = Cast->getCastKind() == CK_LValueToRValue ||
              (From.Bits < To.Bits && (To.Signed || !From.Signed));
  }
  return IsValue ? Residue : Values.wrap(Residue, typeOf(E.getType()));
}

Polynomial Builder::residueOf(const Expr &E) {
  if (!E.getType()->isIntegerType() || typeOf(E.getType()).Bits > 64)
    return unknown(E);
  if (const NamedConstant *Named = Constants.hiddenAt(&E))
    return Values.intern({.Kind = Atom::Constant,
                          .Named = Named,
                          .Type = typeOf(Named->Type).code()});
  if (const auto *Enclosed = dyn_cast<ParenExpr>(&E))
    return residueOf(*Enclosed->getSubExpr());
  if (const auto *Literal = dyn_cast<IntegerLiteral>(&E);
      Literal && Literal->getValue().getActiveBits() < 60)
    return int64_t(Literal->getValue().getZExtValue());
  if (isa<DeclRefExpr>(E))
    return valueOfName(E);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return residueOfCast(*Cast);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return residueOfOperator(*Binary);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return valueOfChoice(*Choice);
  if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(&E))
    return valueOf(*Made->getSubExpr());
  if (const auto *Full = dyn_cast<ExprWithCleanups>(&E))
    return valueOf(*Full->getSubExpr());
  if (std::optional<Range::Operation> Op = extremeTakenBy(E))
    return Values.intern({.Kind = Atom::Formula,
                          .Op = *Op,
                          .Operands = {valueOf(*cast<CallExpr>(E).getArg(0)),
                                       valueOf(*cast<CallExpr>(E).getArg(1))},
                          .Type = typeOf(E.getType()).code()});
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return valueOfCall(*Call);
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  if (Unary &&
      (Unary->getOpcode() == UO_Plus || Unary->getOpcode() == UO_Minus))
    return valueOf(*Unary->getSubExpr()) *
           (Unary->getOpcode() == UO_Plus ? 1 : -1);
  return unknown(E);
}

Polynomial Builder::residueOfCast(const CastExpr &Cast) {
  const Expr &Inner = *Cast.getSubExpr();
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    return isa<DeclRefExpr, ConditionalOperator, CallExpr>(
               Inner.IgnoreParenImpCasts())
               ? residueOf(*Inner.IgnoreParenImpCasts())
               : unknown(Cast);
  case CK_NoOp:
  case CK_IntegralCast:
    return typeOf(Inner.getType()).Bits < typeOf(Cast.getType()).Bits
               ? valueOf(Inner)
               : residueOf(Inner);
  default:
    return unknown(Cast);
  }
}

Polynomial Builder::residueOfOperator(const BinaryOperator &Operator) {
  const Expr &Left = *Operator.getLHS(), &Right = *Operator.getRHS();
  if (!Left.getType()->isIntegerType() || !Right.getType()->isIntegerType())
    return unknown(Operator);
  // Where overflow is undefined the result is a value, so its parts must be.
  auto Part = [&](const Expr &E) {
    return wraps(Operator.getType()) ? residueOf(E) : valueOf(E);
  };
  auto Formula = [&](Range::Operation Op) {
    return Values.intern({.Kind = Atom::Formula,
                          .Op = Op,
                          .Operands = {valueOf(Left), valueOf(Right)},
                          .Variant = Operator.getOpcode(),
                          .Type = typeOf(Operator.getType()).code()});
  };
  switch (Operator.getOpcode()) {
  case BO_Add:
    return Part(Left) + Part(Right);
  case BO_Sub:
    return Part(Left) - Part(Right);
  case BO_Mul:
    return Part(Left) * Part(Right);
  case BO_Div:
    return Formula(Range::Div);
  case BO_Rem:
    return Formula(Range::Rem);
  case BO_Shr:
    return Formula(Range::ShiftRight);
  case BO_And:
    return Formula(Range::And);
  case BO_Or:
  case BO_Xor:
    return Formula(Range::Or);
  case BO_Shl:
    // Since C++20 a signed shift wraps around.
    if (std::optional<int64_t> Bits = valueOf(Right).asNumber();
        Bits && *Bits >= 0 && *Bits < 32)
      return Values.wrap(Part(Left) * (int64_t(1) << *Bits),
                         typeOf(Operator.getType()));
    [[fallthrough]];
  default:
    return unknown(Operator);
  }
}

Polynomial Builder::valueOfChoice(const ConditionalOperator &Choice) {
  const auto *Test =
      dyn_cast<BinaryOperator>(Choice.getCond()->IgnoreParenImpCasts());
  if (!Test || !Test->isComparisonOp() ||
      !Test->getLHS()->getType()->isIntegerType())
    return unknown(Choice);
  Polynomial Yes = valueOf(*Choice.getTrueExpr()),
             No = valueOf(*Choice.getFalseExpr()),
             Left = valueOf(*Test->getLHS()), Right = valueOf(*Test->getRHS());
  Range::Operation Op = Range::Either;
  bool IsLess = Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE;
  if (Test->isRelationalOp() &&
      std::minmax(Yes, No) == std::minmax(Left, Right))
    Op = IsLess == (Yes == Left) ? Range::Min : Range::Max;
  return Values.intern({.Kind = Atom::Formula,
                        .Op = Op,
                        .Operands = {Yes, No, Left, Right},
                        .Variant = Test->getOpcode(),
                        .Type = typeOf(Choice.getType()).code()});
}

/// Looks through a function that only returns a formula of its parameters.
Polynomial Builder::valueOfCall(const CallExpr &Call) {
  const FunctionDecl *Callee = isSelfContained(U, Call)
                                   ? Call.getDirectCallee()->getDefinition()
                                   : nullptr;
  const auto *Block =
      dyn_cast_or_null<CompoundStmt>(Callee ? Callee->getBody() : nullptr);
  const auto *Return = Block && Block->size() == 1
                           ? dyn_cast<ReturnStmt>(Block->body_front())
                           : nullptr;
  if (!Return || Call.isGLValue() ||
      Call.getNumArgs() != Callee->getNumParams() ||
      contains(*Return, [&](const Stmt &Part) {
        const auto *Name = dyn_cast<DeclRefExpr>(&Part);
        return Name && !isa<ParmVarDecl, FunctionDecl>(Name->getDecl());
      }))
    return unknown(Call);

  std::map<const VarDecl *, Definition> Arguments;
  for (auto [Parameter, Argument] :
       llvm::zip(Callee->parameters(), Call.arguments())) {
    if (!Parameter->getType()->isIntegerType() ||
        !AST.hasSameUnqualifiedType(Parameter->getType(), Argument->getType()))
      return unknown(Call);
    Arguments[Parameter] = {Argument, valueOf(*Argument)};
  }
  llvm::SaveAndRestore Inside(Defined, std::move(Arguments));
  return valueOf(*Return->getRetValue());
}

Polynomial Builder::valueOfName(const Expr &Name) {
  const auto &Use = cast<DeclRefExpr>(Name);
  const VarDecl *Variable = variableNamedBy(&Name);
  if (const Definition *Known = definitionAt(Name))
    return Variable->getType()->isIntegerType() ? Known->Number : unknown(Name);
  const auto *Enumerator = dyn_cast<EnumConstantDecl>(Use.getDecl());
  bool IsKnown = Variable ? isTrusted(*Variable)
                          : Enumerator && U.sources().isBeforeInTranslationUnit(
                                              Enumerator->getLocation(),
                                              Result.Whole.getBeginLoc());
  if (!IsKnown || !isNameable(Use))
    return unknown(Name);
  return Values.intern({.Kind = Atom::Name,
                        .Declaration = Variable ? Variable : Use.getDecl(),
                        .Type = typeOf(Name.getType()).code()});
}

} // namespace hone::reuse
