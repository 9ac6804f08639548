// Rvalues and conditions.

#include "recursion/slice/Evaluator.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::recursion {

/// Larger factors belong to hashes, not to indices.
constexpr int64_t MaxFactor = 1 << 14;

static bool holdsAllOf(IntegerType Wide, IntegerType Narrow) {
  return Wide.Signed == Narrow.Signed ? Wide.Bits >= Narrow.Bits
                                      : Wide.Signed && Wide.Bits > Narrow.Bits;
}

Value Evaluator::bounded(Polynomial Amount, QualType Type, bool IsArithmetic) {
  std::optional<IntegerType> Range = integerTypeOf(Type, AST);
  if (!Range || !Amount.isExact())
    return {};
  if (std::optional<int64_t> Number = Amount.asNumber())
    return hone_empty(hone_overflow(hone_signed(*Number), Range->code())) &&
                   std::abs(*Number) >> WideBits == 0
               ? numberOf(*Number)
               : Value();
  Does.Bounds.push_back({Amount, *Range, Names.Known.possibly(Here),
                         IsArithmetic && Range->Signed &&
                             !AST.getLangOpts().isSignedOverflowDefined()});
  return numberOf(std::move(Amount));
}

Value Evaluator::convert(const Value &V, QualType From, QualType To) {
  std::optional<IntegerType> Old = integerTypeOf(From, AST),
                             New = integerTypeOf(To, AST);
  if (V.Kind == Value::Number && Old && New && !To->isBooleanType())
    return holdsAllOf(*New, *Old) ? V : bounded(V.Amount, To, false);
  observe(V);
  return {};
}

Value Evaluator::rvalue(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return cast(*Cast);
  if (const auto *Operator = dyn_cast<UnaryOperator>(&E))
    return unary(*Operator);
  if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
    return binary(*Operator);
  if (isa<CXXThisExpr>(E))
    return Known.contains(nullptr) ? Known.lookup(nullptr) : Names.object();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&E);
      Size && Size->getTypeOfArgument()->isConstantArrayType() &&
      !Names.pinSize(*Size))
    return {};
  if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, DeclRefExpr,
          UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr>(E)) {
    if (Expr::EvalResult Result; E.getType()->isIntegralOrEnumerationType() &&
                                 E.EvaluateAsInt(Result, AST))
      return Result.Val.getInt().isRepresentableByInt64()
                 ? bounded(Result.Val.getInt().getExtValue(), E.getType(),
                           false)
                 : Value();
  }
  if (isa<FloatingLiteral, ImaginaryLiteral, CXXNullPtrLiteralExpr, GNUNullExpr,
          ImplicitValueInitExpr, CXXScalarValueInitExpr>(E))
    return {};
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return load(member(*Member), E);
  if (const auto *Block = dyn_cast<StmtExpr>(&E);
      Block && E.getType()->isVoidType()) {
    run(*Block->getSubStmt());
    return {};
  }
  const auto *Made = dyn_cast<CXXConstructExpr>(&E);
  const auto *List = dyn_cast<InitListExpr>(&E);
  if ((Made && Made->getConstructor()->isTrivial()) ||
      (List && E.getType().isTrivialType(AST))) {
    for (const Stmt *Each : childrenOf(E)) {
      const auto &Part = *llvm::cast<Expr>(Each);
      observe(Part.isGLValue() ? load(evaluate(Part), Part) : evaluate(Part));
    }
    return {};
  }
  giveUp(E, "hone does not follow this expression");
  return {};
}

Value Evaluator::truthOf(const Expr &E) {
  Formula Test = condition(E);
  if (!Names.Known.mentions(Test, Symbol::Data))
    return numberOf(Names.Known.choose(Test, 1, 0));
  observe(Test);
  return {};
}

Value Evaluator::cast(const CastExpr &E) {
  const Expr &From = *E.getSubExpr();
  if (E.getCastKind() == CK_IntegralToBoolean)
    return truthOf(From);
  Value Inside = evaluate(From);
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    return load(Inside, From);
  case CK_NoOp:
    return Inside;
  case CK_ToVoid:
    return {};
  case CK_IntegralCast:
    return convert(Inside, From.getType(), E.getType());
  case CK_ArrayToPointerDecay:
    return addressOf(Inside, From.getType());
  case CK_BitCast:
    // C needs one to make the elements of rows const.
    if (Qualifiers Ignored;
        E.getType()->isPointerType() && From.getType()->isPointerType() &&
        AST.hasSameType(
            AST.getUnqualifiedArrayType(E.getType()->getPointeeType(), Ignored),
            AST.getUnqualifiedArrayType(From.getType()->getPointeeType(),
                                        Ignored)))
      return Inside;
    break;
  case CK_LValueToRValueBitCast:
  case CK_Dynamic:
    giveUp(E, "hone does not follow this cast");
    break;
  default:
    break;
  }
  observe(Inside);
  return {};
}

Value Evaluator::unary(const UnaryOperator &E) {
  const Expr &Operand = *E.getSubExpr();
  if (E.getOpcode() == UO_LNot)
    return truthOf(E);
  Value Inside = evaluate(Operand);
  if (E.isIncrementDecrementOp()) {
    QualType Type = Operand.getType();
    QualType Wide = AST.isPromotableIntegerType(Type)
                        ? AST.getPromotedIntegerType(Type)
                        : Type;
    Value Old = load(Inside, Operand);
    Value New =
        combine(E.isIncrementOp() ? BO_Add : BO_Sub, Old, numberOf(1), Wide);
    if (Wide != Type)
      New = convert(New, Wide, Type);
    store(Inside, Operand, New);
    return E.isGLValue() ? Inside : E.isPrefix() ? New : Old;
  }
  switch (E.getOpcode()) {
  case UO_Deref:
    if (Inside.Kind == Value::Address || Inside.Kind == Value::Local)
      return Inside;
    break;
  case UO_AddrOf:
    return addressOf(Inside, Operand.getType());
  case UO_Plus:
  case UO_Extension:
    return Inside;
  case UO_Minus:
    return combine(BO_Sub, numberOf(0), Inside, E.getType());
  case UO_Real:
  case UO_Imag:
    if (Operand.isGLValue())
      giveUp(E, "hone does not follow this expression");
    break;
  default:
    break;
  }
  observe(Inside);
  return {};
}

Value Evaluator::divide(BinaryOperatorKind Operator, const Polynomial &A,
                        const Polynomial &B) {
  std::optional<int64_t> Number = B.asNumber();
  if (!Number && IsControl)
    Names.pin(B);
  if (!Number || *Number < 0 || *Number > MaxFactor || !isAffine(A) ||
      (Operator == BO_Shr && *Number > 14))
    return {};
  int64_t Divisor = Operator == BO_Shr   ? int64_t(1) << *Number
                    : Operator == BO_And ? *Number + 1
                                         : *Number;
  if (Divisor == 0 || (Operator == BO_And && !llvm::isPowerOf2_64(Divisor)))
    return {};
  // Division and shifts round alike where the dividend is not negative.
  if (bounded(A, AST.UnsignedLongTy, false).Kind != Value::Number)
    return {};
  Polynomial Times = Names.Known.divide(Symbol::Quotient, A, Divisor);
  return numberOf(
      Operator == BO_Div || Operator == BO_Shr ? Times : A - Times * Divisor);
}

Value Evaluator::combine(BinaryOperatorKind Operator, const Value &A,
                         const Value &B, QualType Type) {
  if (Type->isPointerType()) {
    bool IsFirst = A.Kind != Value::Number && B.Kind != Value::Address &&
                   B.Kind != Value::Local;
    Value By = IsFirst ? B : A;
    if (Operator == BO_Sub && By.Kind == Value::Number)
      By.Amount = -By.Amount;
    return advance(IsFirst ? A : B, Type->getPointeeType(), By);
  }
  Value Result;
  if (A.Kind == Value::Number && B.Kind == Value::Number) {
    Polynomial Factor = B.Amount;
    if (std::optional<int64_t> Shift = Factor.asNumber(); Operator == BO_Shl)
      Factor = Shift && *Shift >= 0 && *Shift < 31 ? Polynomial(1 << *Shift)
                                                   : Polynomial::inexact();
    Polynomial Product = A.Amount * Factor;
    bool IsLinear =
        Product.asNumber() ||
        ((Names.Known.isFixed(A.Amount) || Names.Known.isFixed(Factor)) &&
         llvm::all_of(Product.terms(), [](const auto &Term) {
           return Term.first.empty() || std::abs(Term.second) <= MaxFactor;
         }));
    if (Operator == BO_Add || Operator == BO_Sub)
      Result = bounded(A.Amount + B.Amount * (Operator == BO_Add ? 1 : -1),
                       Type, true);
    else if ((Operator == BO_Mul || Operator == BO_Shl) && IsLinear)
      Result = bounded(Product, Type, Operator == BO_Mul);
    else if (llvm::is_contained({BO_Div, BO_Rem, BO_Shr, BO_And}, Operator))
      Result = divide(Operator, A.Amount, B.Amount);
  }
  if (Result.Kind == Value::Unknown) {
    observe(A);
    observe(B);
  }
  return Result;
}

Value Evaluator::assign(const BinaryOperator &E, Value &Place) {
  const Expr &Target = *E.getLHS();
  Value New = evaluate(*E.getRHS());
  Place = evaluate(Target);
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&E)) {
    QualType Type = Target.getType(), Wide = Update->getComputationResultType();
    Value Old = load(Place, Target);
    auto Operator = BinaryOperator::getOpForCompoundAssignment(E.getOpcode());
    New = Type->isPointerType()
              ? combine(Operator, Old, New, Type)
              : convert(combine(Operator, convert(Old, Type, Wide), New, Wide),
                        Wide, Type);
  }
  store(Place, Target, New);
  return Target.refersToBitField() ? Value() : New;
}

Value Evaluator::binary(const BinaryOperator &E) {
  if (E.isAssignmentOp()) {
    Value Place, New = assign(E, Place);
    return E.isGLValue() ? Place : New;
  }
  if (E.isCommaOp()) {
    evaluate(*E.getLHS());
    return evaluate(*E.getRHS());
  }
  if (E.isLogicalOp() || E.isRelationalOp() || E.isEqualityOp())
    return truthOf(E);
  if (E.isPtrMemOp()) {
    giveUp(E, "hone does not follow this expression");
    return {};
  }
  Value Left = evaluate(*E.getLHS());
  return combine(E.getOpcode(), Left, evaluate(*E.getRHS()), E.getType());
}

void Evaluator::under(const Formula &Test, llvm::function_ref<void()> Do) {
  llvm::SaveAndRestore Where(Here, Here & Test);
  llvm::SaveAndRestore Deeper(Uncertainty, Uncertainty + 1);
  llvm::SaveAndRestore Before(Defined);
  bool UsedData = std::exchange(UsesData, false);
  Do();
  if (UsesData || Does.Opaque)
    observe(Test);
  UsesData |= UsedData;
}

Value Evaluator::choice(const ConditionalOperator &E) {
  if (E.isGLValue() && !E.getType()->isScalarType()) {
    giveUp(E, "hone does not follow this choice between objects");
    return {};
  }
  Formula Test = condition(*E.getCond());
  auto Branch = [&](const Expr &Taken, const Formula &When) {
    Value Result;
    under(When, [&] {
      Result = evaluate(Taken);
      if (E.isGLValue())
        Result = load(Result, Taken);
    });
    return Result;
  };
  Value Then = Branch(*E.getTrueExpr(), Test),
        Else = Branch(*E.getFalseExpr(), !Test), Result;
  if (Then.Kind == Value::Number && Else.Kind == Value::Number &&
      isAffine(Then.Amount) && isAffine(Else.Amount) &&
      !Names.Known.mentions(Test, Symbol::Data)) {
    Result = numberOf(Names.Known.choose(Test, Then.Amount, Else.Amount));
  } else {
    observe(Test);
    observe(Then);
    observe(Else);
  }
  // As a place it can only be read: store() gives up on it.
  if (E.isGLValue() && Result.Kind == Value::Unknown)
    Result.Kind = Value::Copy;
  Result.IsHeld = E.isGLValue();
  return Result;
}

Formula Evaluator::dataDecides() {
  UsesData = true;
  return atLeast(atom(Names.Known.add({Symbol::Data})), 0);
}

Formula Evaluator::compare(const BinaryOperator &E) {
  Value Left = evaluate(*E.getLHS()), Right = evaluate(*E.getRHS());
  if (IsControl && Left.Kind == Value::Number && Right.Kind == Value::Number)
    for (auto [Side, Other] : {std::pair(&Left, &Right), {&Right, &Left}})
      if (std::optional<int64_t> Number = Side->Amount.asNumber();
          Number && !Names.Known.isFixed(Other->Amount))
        Side->Amount = Names.literal(*Number);
  std::optional<Polynomial> Lead;
  if (Left.Kind == Value::Number && Right.Kind == Value::Number)
    Lead = Names.linearised(Left.Amount - Right.Amount);
  if (!Lead) {
    if (IsControl)
      Names.pin(Left.Amount - Right.Amount);
    observe(Left);
    observe(Right);
    return dataDecides();
  }
  switch (E.getOpcode()) {
  case BO_GE:
    return atLeast(*Lead, 0);
  case BO_GT:
    return atLeast(*Lead, 1);
  case BO_LE:
    return atLeast(0, *Lead);
  case BO_LT:
    return atLeast(-1, *Lead);
  case BO_EQ:
    return equal(*Lead, 0);
  default:
    return !equal(*Lead, 0);
  }
}

Formula Evaluator::condition(const Expr &Written) {
  const Expr &E = *Written.IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(&E);
      Cast && (Cast->getCastKind() == CK_IntegralToBoolean ||
               (Cast->getCastKind() == CK_NoOp && Cast->isPRValue())))
    return condition(*Cast->getSubExpr());
  if (const auto *Not = dyn_cast<UnaryOperator>(&E);
      Not && Not->getOpcode() == UO_LNot && !Names.constantAt(Written))
    return !condition(*Not->getSubExpr());
  const auto *Operator = dyn_cast<BinaryOperator>(&E);
  if (Operator && !Names.constantAt(Written) &&
      !Operator->getLHS()->getType()->isVectorType()) {
    if (Operator->isRelationalOp() || Operator->isEqualityOp())
      return compare(*Operator);
    if (Operator->isLogicalOp()) {
      bool IsAnd = Operator->getOpcode() == BO_LAnd;
      Formula Left = condition(*Operator->getLHS()), Right;
      under(IsAnd ? Left : !Left,
            [&] { Right = condition(*Operator->getRHS()); });
      return IsAnd ? Left & Right : Left | Right;
    }
  }
  Value Tested = evaluate(Written);
  if (Tested.Kind == Value::Number)
    if (std::optional<Polynomial> Amount = Names.linearised(Tested.Amount))
      return !equal(*Amount, 0);
  observe(Tested);
  return dataDecides();
}

} // namespace hone::recursion
