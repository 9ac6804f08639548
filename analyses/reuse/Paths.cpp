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

const Base &Body::baseFor(int Number) {
  Number = Model.Code.bufferOf(Number);
  for (const Base &Each : Bases)
    if (Each.Model == Number)
      return Each;
  const Settled::Origin &From = Model.Code.Origins[Number];
  const Location &Source = From.Source;
  const VarDecl *Variable = Source.Root ? Source.variable() : nullptr;
  Variable = Variable ? Variable->getCanonicalDecl() : nullptr;

  Base::BaseKind Kind = From.IsVariable ? Base::Object
                        : Source.Root && Source.Type->isReferenceType()
                            ? Base::Referee
                            : Base::Pointee;
  return Bases.emplace_back(Kind, Variable, Number,
                            Source.Root ? Source.plainName() : "memory",
                            /*IsLocal=*/false,
                            Variable && (Variable->hasAttr<CUDASharedAttr>() ||
                                         Privatised.contains(Variable)));
}

const Base *Builder::baseFor(const VarDecl &Variable) {
  if (int Number = Code.baseOf(Variable); Number != model::None)
    return &Result.baseFor(Number);
  if (Variable.getType()->isReferenceType())
    return nullptr;
  for (const Base &Each : Result.Bases)
    if (Each.Kind == Base::Object && Each.Variable == &Variable)
      return &Each;
  bool IsLocal =
      Variable.hasLocalStorage() && Uses.isDeclaredIn(Variable, Result.Whole);
  return &Result.Bases.emplace_back(Base::Object, &Variable, model::None,
                                    Variable.getNameAsString(), IsLocal,
                                    /*IsPrivate=*/!IsLocal);
}

/// Adds to \p A the members and subscripts by which the bytes of \p Rest lead
/// from an object of one type to one of another.
bool Builder::descend(Address &A, QualType From, QualType To,
                      model::Address Rest) const {
  int64_t Offset = *Rest.Offset.asNumber(), Above = 0;
  for (bool Subscripts = A.From->Kind == Base::Pointee;; Subscripts = true) {
    if (From->isIncompleteType() || !From->isConstantSizeType())
      return false;
    int64_t Size = AST.getTypeSizeInChars(From).getQuantity();
    if (Subscripts) {
      // Two levels of one size may differ in another build.
      if (Size == 0 || Size == std::exchange(Above, Size))
        return false;
      Polynomial &Index = A.Path.emplace_back().Index;
      llvm::erase_if(Rest.Subscripts, [&](const model::Subscript &Each) {
        Index = Each.Stride == Size ? Index + Each.Index : Index;
        return Each.Stride == Size;
      });
    }
    while (!AST.hasSameUnqualifiedType(From, To) && !From->isArrayType()) {
      const RecordDecl *Record = From->getAsRecordDecl();
      if (!Record || Record->isUnion())
        return false;
      const FieldDecl *Field = nullptr;
      for (const FieldDecl *Each : Record->fields())
        if (!Each->isBitField() && !Each->isZeroSize(AST) &&
            int64_t(AST.getFieldOffset(Each) / 8) <= Offset)
          Field = Each;
      if (!Field)
        return false;
      Offset -= AST.getFieldOffset(Field) / 8;
      A.Path.push_back({Field});
      From = Field->getType();
    }
    if (AST.hasSameUnqualifiedType(From, To))
      return Offset == 0 && Rest.Subscripts.empty();
    From = AST.getAsArrayType(From)->getElementType();
  }
}

/// For an object of \p Type.
Address Builder::pathTo(const model::Address &At, QualType Type) {
  if (At.Base == model::None)
    return {};
  const Settled::Origin &From = Code.Origins[At.Base];
  if (!From.IsFixed && Code.isPrivate(At) &&
      llvm::none_of(Code.buffersOf(At),
                    [&](int Each) { return Code.Origins[Each].IsFixed; }))
    return {&Result.Bases.emplace_back(Base::Object, nullptr, model::None,
                                       "a local", /*IsLocal=*/true),
            {},
            false};
  if (!From.IsFixed ||
      (From.Rows == model::None && !Code.isInvariant(Code.whereFrom(At.Base))))
    return {};
  Address A{&Result.baseFor(At.Base)};
  if (From.Rows != model::None)
    A.Path.push_back({nullptr, From.Row});
  QualType Whole = !From.Source.Root ? Type
                   : From.IsVariable ? From.Source.Type
                                     : From.Source.Type->getPointeeType();
  if (!Whole.isNull() && Whole->isVariablyModifiedType() && !From.IsVariable &&
      At.bytes() == 0 && AST.hasSameUnqualifiedType(Whole, Type)) {
    A.Path.emplace_back();
    return A;
  }
  if (Whole.isNull() || !At.Offset.asNumber() || !descend(A, Whole, Type, At))
    return {A.From, {}, false};
  return A;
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
               : Address{baseFor(*Variable)};
  if (const Definition *Known = definitionAt(Name))
    return Known->Target;
  return IsInside ? Address() : Address{baseFor(*Variable)};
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
  const model::Anchor *Result = isa<CallExpr>(E) ? Code.anchorAt(E) : nullptr;
  return Result ? pathTo(Result->Target, E.getType()) : Address();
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
  auto Modelled = [&] {
    const model::Anchor *Value = Code.anchorAt(E);
    Address A = Value ? pathTo(Value->Target, E.getType()->getPointeeType())
                      : Address();
    if (A.IsExact && A.From && (A.Path.empty() || A.Path.back().Member))
      return Address{A.From, {}, false};
    return A;
  };
  const auto *Cast = dyn_cast<CastExpr>(&E);
  if (!Cast)
    return Modelled();
  const Expr &Inner = *Cast->getSubExpr()->IgnoreParens();
  if (Cast->getCastKind() == CK_NoOp)
    return targetOf(Inner);
  if (Cast->getCastKind() == CK_ArrayToPointerDecay) {
    Address A = addressOf(Inner);
    if (A.IsExact)
      A.Path.emplace_back();
    return A;
  }
  // A member of a base class is one of the whole object.
  if (Cast->getCastKind() == CK_UncheckedDerivedToBase)
    return {targetOf(Inner).From, {}, false};
  const Definition *Known =
      Cast->getCastKind() == CK_LValueToRValue && isa<DeclRefExpr>(Inner) &&
              variableNamedBy(&Inner) &&
              !variableNamedBy(&Inner)->getType()->isReferenceType()
          ? definitionAt(Inner)
          : nullptr;
  return Known && Known->Target.From ? Known->Target : Modelled();
}

Address Builder::advanced(Address A, const Expr &By, int64_t Sign) {
  Polynomial Distance = Values.withoutWideWraps(valueOf(By));
  if (!A.From || !A.IsExact)
    return A;
  Polynomial &Index = A.Path.back().Index;
  Index = Index + Distance * Sign;
  if (!Index.isExact())
    return {A.From, {}, false};
  return A;
}

Polynomial Builder::valueOf(const Expr &E) {
  if (const model::Anchor *Known = Code.anchorAt(E))
    return Known->Value;
  const auto *Literal = dyn_cast<IntegerLiteral>(&E);
  return Literal && Literal->getLocation().isFileID() &&
                 Literal->getValue().getActiveBits() < 60
             ? int64_t(Literal->getValue().getZExtValue())
             : Polynomial::inexact();
}

} // namespace hone::reuse
