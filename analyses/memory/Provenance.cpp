#include "memory/Provenance.h"

#include "hone/analyses/AccessTable.h"
#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/Names.h"
#include "model/CallEffects.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {
namespace {

constexpr unsigned SharedSpace = 3, ConstantSpace = 4;

/// The guard is compiled for every instantiation, which may lack this member.
bool hasDependentType(const clang::ParmVarDecl &Parameter,
                      const clang::FunctionDecl &Function) {
  const clang::FunctionDecl *Pattern =
      Function.getTemplateInstantiationPattern();
  if (!Pattern || Pattern->getNumParams() != Function.getNumParams())
    return Pattern;
  clang::QualType Type =
      Pattern->getParamDecl(Parameter.getFunctionScopeIndex())->getType();
  if (Type->isPointerOrReferenceType())
    Type = Type->getPointeeType();
  // Every instantiation of `View<T>` normally has the same members.
  return Type->isDependentType() &&
         !Type->getAs<clang::TemplateSpecializationType>();
}

bool isReadableByGuard(const Location &Where, const LoadInst &Load,
                       const clang::ASTContext &AST) {
  auto IsSpellable = [](const Location::Step &Step) {
    if (!Step.Field)
      return Step.Index.has_value();
    return Step.Field->getAccess() != clang::AS_private &&
           Step.Field->getAccess() != clang::AS_protected;
  };
  if (!Where.Root || !all_of(Where.Path, IsSpellable) ||
      Where.Type.isVolatileQualified())
    return false;
  if (Load.getType()->isPointerTy())
    return Where.Type->isPointerType() && !Where.Type->isFunctionPointerType();
  return Where.Type->isIntegralOrUnscopedEnumerationType() &&
         Load.getType()->isIntegerTy(AST.getTypeSize(Where.Type));
}

} // namespace

SmallVector<const Value *, 2> objectsOf(const Value &Pointer) {
  SmallSetVector<const Value *, 8> Seen;
  SmallVector<const Value *, 2> Objects;
  Seen.insert(&Pointer);
  for (size_t I = 0; I < Seen.size(); ++I) {
    const Value *V = Seen[I];
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(V);
    if (isa<GEPOperator, AddrSpaceCastOperator>(V) ||
        (Intrinsic &&
         Intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address))
      Seen.insert(cast<User>(V)->getOperand(0));
    else if (const auto *Select = dyn_cast<SelectInst>(V))
      Seen.insert_range(drop_begin(Select->operands()));
    else if (const auto *Phi = dyn_cast<PHINode>(V))
      Seen.insert_range(Phi->incoming_values());
    else if (!isa<ConstantPointerNull, UndefValue>(V))
      Objects.push_back(V);
  }
  return Objects;
}

SmallVector<MemoryOperand, 2> memoryOperandsOf(const Instruction &I) {
  SmallVector<MemoryOperand, 2> Operands;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    Operands.push_back(
        {&I, Load->getPointerOperand(), I.getType(), nullptr, true, false});
  else if (isa<StoreInst>(I))
    Operands.push_back({&I, I.getOperand(1), I.getOperand(0)->getType(),
                        nullptr, false, true});
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Operands.push_back(
        {&I, I.getOperand(0), I.getOperand(1)->getType(), nullptr, true, true});
  else if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    Operands.push_back(
        {&I, Fill->getRawDest(), nullptr, Fill->getLength(), false, true});
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    Operands.push_back(
        {&I, Copy->getRawSource(), nullptr, Copy->getLength(), true, false});
  return Operands;
}

std::string Origin::address() const {
  std::string Name = Source.name(/*Qualified=*/true);
  if (Kind == Pointer && !Source.Type->isReferenceType())
    return Name;
  // A class may overload `&`.
  return Source.Type.getNonReferenceType()->getAsCXXRecordDecl()
             ? "__builtin_addressof(" + Name + ")"
             : "&" + Name;
}

std::string Origin::sizeAt(unsigned Depth) const {
  if (Source.Type->isReferenceType())
    --Depth;
  return "sizeof " + std::string(Depth, '*') + Source.name(/*Qualified=*/true);
}

SmallVector<clang::QualType> Origin::levels() const {
  SmallVector<clang::QualType> Levels{Source.Type->getPointeeType()};
  while (const clang::ArrayType *Array = Levels.back()->getAsArrayTypeUnsafe())
    Levels.push_back(Array->getElementType());
  return Levels;
}

Provenance::Provenance(const Unit &U, const Flattened &Function, bool IsGuarded)
    : U(U), Function(Function), IsGuarded(IsGuarded) {
  if (!IsGuarded)
    return;
  for (const Instruction &I : instructions(*Function.Body)) {
    const auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !U.constants().loadedBy(*Load))
      append_range(Operands, memoryOperandsOf(I));
    // A library call may write through its arguments, and a stored pointer
    // may come back under another name.
    if (isa<CallBase, StoreInst>(I) && !isa<IntrinsicInst>(I))
      for (const Value *Operand : I.operands())
        if (Operand->getType()->isPointerTy())
          WrittenObjects.insert_range(objectsOf(*Operand));
  }
  for (const MemoryOperand &Operand : Operands)
    if (Operand.Writes)
      WrittenObjects.insert_range(objectsOf(*Operand.Address));
  chooseUnits();
}

SmallVector<Origin *, 2> Provenance::originsOf(const Value &Pointer) {
  SmallSetVector<Origin *, 2> Found;
  for (const Value *Object : objectsOf(Pointer))
    Found.insert(&originAt(*Object));
  return Found.takeVector();
}

Origin &Provenance::originAt(const Value &Object) {
  Origin *&Known = OriginOf[&Object];
  if (Known)
    return *Known;
  Origin Described = describe(Object);
  if (Described.Kind == Origin::Pointer)
    for (Origin &Other : Origins) // Another load of the same pointer?
      if (Other.Kind == Origin::Pointer && Other.Source == Described.Source)
        return *(Known = &Other);
  if (Described.Kind == Origin::Pointer) {
    clang::QualType Element = Described.levels().back();
    Described.CountsElements =
        Element->isBuiltinType() && Element->isArithmeticType();
  }
  return *(Known = &Origins.emplace_back(std::move(Described)));
}

Origin Provenance::describe(const Value &Object) const {
  if (isa<AllocaInst>(Object))
    return {Origin::Private, &Object};
  if (const auto *Call = dyn_cast<CallBase>(&Object);
      Call && effectOf(*Call) == CallEffect::Allocates)
    return {Origin::Private, &Object};
  if (const auto *Incoming = dyn_cast<Argument>(&Object)) {
    const clang::ParmVarDecl *Parameter = Function.parameterOf(U, *Incoming);
    if (Incoming->hasByValAttr())
      return {Origin::Private, &Object};
    if (Parameter && Parameter->getType()->isPointerOrReferenceType())
      return {Origin::Pointer, &Object, Location::of(*Parameter)};
  }
  if (const auto *Global = dyn_cast<GlobalVariable>(&Object)) {
    const clang::VarDecl *Variable = U.accesses().variableOf(*Global);
    if (Global->isConstant() || Global->getAddressSpace() == SharedSpace ||
        Global->getAddressSpace() == ConstantSpace)
      return {Origin::Private, &Object};
    if (Variable && !Variable->getType()->isReferenceType())
      return {Origin::Variable, &Object, Location::of(*Variable)};
  }
  if (const auto *Load = dyn_cast<LoadInst>(&Object))
    if (std::optional<Location> Pointer = entryValueOf(*Load))
      return {Origin::Pointer, &Object, *Pointer};
  return {Origin::Unknown, &Object};
}

// The value stays as on entry: no write is derived from the same object, and
// the guard shows that all other writes lie apart from it.
std::optional<Location> Provenance::entryValueOf(const LoadInst &Load) const {
  const DataLayout &Layout = Load.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Load.getPointerOperandType()), 0);
  const Value *Object =
      Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
          Layout, Offset, /*AllowNonInbounds=*/true);
  uint64_t Size = Layout.getTypeStoreSize(Load.getType()).getKnownMinValue();
  if (!IsGuarded || !Load.isSimple() || WrittenObjects.contains(Object) ||
      Size == 0 || Offset.srem(Size) != 0)
    return std::nullopt;

  const auto *Incoming = dyn_cast<Argument>(Object);
  const clang::VarDecl *Root = Incoming ? Function.parameterOf(U, *Incoming)
                               : isa<GlobalVariable>(Object)
                                   ? U.accesses().variableOf(*Object)
                                   : nullptr;
  bool IsCopy = Incoming && Incoming->hasByValAttr();
  if (!Root || (U.side() == Side::Device && !IsCopy) ||
      (!Incoming && !isGloballyNamed(*Root)))
    return std::nullopt;
  if (Incoming &&
      hasDependentType(*cast<clang::ParmVarDecl>(Root), *Function.Source))
    return std::nullopt;
  // The guard may follow a pointer only where the original certainly does.
  bool Follow = Incoming && !IsCopy;
  if (Follow && !alwaysRuns(Load) &&
      !(Root->getType()->isReferenceType() && Offset.isNonNegative() &&
        Offset.getZExtValue() + Size <= Incoming->getDereferenceableBytes()))
    return std::nullopt;
  Location Where =
      Location::of(*Root).at(Follow, Offset.getSExtValue(), {}, Size);
  if (!isReadableByGuard(Where, Load, U.ast()))
    return std::nullopt;
  return Where;
}

/// Whether every call reaches \p I, or an identical load, without a branch.
bool Provenance::alwaysRuns(const Instruction &I) const {
  const DataLayout &Layout = I.getDataLayout();
  auto AddressOf = [&](const Instruction &Load) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Load.getOperand(0)->getType()),
                 0);
    const Value *Object = Load.getOperand(0)->stripAndAccumulateConstantOffsets(
        Layout, Offset, /*AllowNonInbounds=*/true);
    return std::tuple(Object, Offset.getSExtValue(), Load.getType());
  };
  SmallPtrSet<const BasicBlock *, 8> Seen;
  for (const BasicBlock *Block = &Function.Body->getEntryBlock();
       Block && Seen.insert(Block).second; Block = Block->getSingleSuccessor())
    for (const Instruction &Each : *Block)
      if (isa<LoadInst>(Each) && AddressOf(Each) == AddressOf(I))
        return true;
  return false;
}

/// Whether \p Type is \p Base's element or one of its rows of fixed size.
bool Provenance::fitsElements(const Type *Type, const Origin &Base) const {
  SmallVector<clang::QualType> Levels = Base.levels();
  for (clang::QualType Level : reverse(Levels)) {
    if (Level->isIncompleteType() || !Level->isConstantSizeType())
      break;
    uint64_t Size = U.ast().getTypeSizeInChars(Level).getQuantity();
    const llvm::Type *Inner = Type;
    unsigned Rank = 0, LevelRank = 0;
    for (; Inner->isArrayTy(); Inner = Inner->getArrayElementType())
      ++Rank;
    for (clang::QualType T = Level; T->isArrayType(); ++LevelRank)
      T = T->getAsArrayTypeUnsafe()->getElementType();
    if (Rank == LevelRank)
      return (Inner->isIntegerTy() || Inner->isFloatingPointTy()) &&
             Function.Body->getDataLayout().getTypeAllocSize(
                 const_cast<llvm::Type *>(Type)) == Size;
  }
  return false;
}

void Provenance::chooseUnits() {
  auto Require = [&](const Value &Pointer, const Type *Type) {
    SmallVector<Origin *, 2> Bases = originsOf(Pointer);
    for (Origin *Base : Bases)
      if (Base->CountsElements)
        Base->CountsElements =
            Bases.size() == 1 && Type && fitsElements(Type, *Base);
  };
  for (const Instruction &I : instructions(*Function.Body)) {
    if (const auto *Step = dyn_cast<GetElementPtrInst>(&I))
      Require(*Step, Step->getSourceElementType());
    // `p != end` relates two addresses.
    if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy() &&
        any_of(I.operands(), IsaPred<PHINode, GetElementPtrInst>) &&
        none_of(I.operands(), IsaPred<Constant>) &&
        originsOf(*I.getOperand(0)) != originsOf(*I.getOperand(1)))
      for (const Value *Side : I.operands())
        Require(*Side, nullptr);
  }
  for (const MemoryOperand &Operand : Operands)
    Require(*Operand.Address, Operand.Type && !Operand.Type->isArrayTy()
                                  ? Operand.Type
                                  : nullptr);
}

} // namespace hone
