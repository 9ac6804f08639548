// Reads a pointer as a base and subscripts.

#include "hone/analyses/AccessTable.h"
#include "model/Modeller.h"
#include "model/Types.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace hone {

using model::Address;
using model::Base;
using model::None;

namespace {

/// The member of \p Function's object that lies at \p Offset, or "".
std::string memberAt(const clang::FunctionDecl &Function,
                     const Polynomial &Offset) {
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Function);
  if (!Method || !Offset.asNumber())
    return "";
  std::string Name;
  for (const clang::FieldDecl *Each : Method->getParent()->fields())
    if (int64_t(Function.getASTContext().getFieldOffset(Each) / 8) <=
        Offset.asNumber())
      Name = Each->getNameAsString();
  return Name;
}

/// Whether every value of \p Next is \p Phi plus some offset.
bool stepsFrom(const Value &Next, const PHINode &Phi) {
  SmallSetVector<const Value *, 8> Web;
  Web.insert(&Phi);
  Web.insert(&Next);
  for (size_t I = 1; I < Web.size(); ++I) {
    if (isa<GetElementPtrInst>(Web[I]))
      Web.insert(cast<User>(Web[I])->getOperand(0));
    else if (isa<PHINode, SelectInst>(Web[I]))
      Web.insert_range(
          drop_begin(cast<User>(Web[I])->operands(), isa<SelectInst>(Web[I])));
    else
      return false;
  }
  return true;
}

} // namespace

SmallVector<const Value *, 2> objectsOf(const Value &Pointer) {
  SmallSetVector<const Value *, 8> Seen;
  SmallVector<const Value *, 2> Objects;
  Seen.insert(&Pointer);
  for (size_t I = 0; I < Seen.size(); ++I) {
    const Value *V = &withoutCasts(*Seen[I]);
    if (isa<GEPOperator>(V))
      Seen.insert(cast<User>(V)->getOperand(0));
    else if (isa<PHINode, SelectInst>(V))
      Seen.insert_range(
          drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)));
    else if (!isa<ConstantPointerNull, UndefValue>(V))
      Objects.push_back(V);
  }
  return Objects;
}

const Value &withoutCasts(const Value &Pointer) {
  using namespace PatternMatch;
  const Value *Bare = &Pointer;
  while (isa<AddrSpaceCastOperator>(Bare) ||
         match(Bare, m_Intrinsic<Intrinsic::threadlocal_address>()))
    Bare = cast<User>(Bare)->getOperand(0);
  return *Bare;
}

// All arrays in dynamic shared memory start at one address.
std::string symbolOf(const GlobalVariable &Global) {
  return Global.isDeclaration() && Global.getAddressSpace() == 3
             ? "dynamic shared memory"
             : Global.getName().str();
}

int Modeller::addBase(Base Made) {
  Result.Bases.push_back(std::move(Made));
  Pointers.push_back(nullptr);
  return Result.Bases.size() - 1;
}

const Value *Modeller::mergeBehind(int Number) const {
  return isa_and_present<PHINode, SelectInst>(Pointers[Number])
             ? Pointers[Number]
             : nullptr;
}

Address Modeller::pseudoGlobal(StringRef Name) {
  auto [Number, IsNew] = GlobalBases.try_emplace(Name);
  if (IsNew)
    Number->second = addBase(
        {.Kind = Base::Global, .Number = Globals(Name), .Name = Name.str()});
  return {Number->second};
}

Address Modeller::addressOf(const Value &Pointer) {
  const Value &Bare = withoutCasts(Pointer);
  if (auto Cached = Addresses.find(&Bare); Cached != Addresses.end())
    return Cached->second;
  Address Derived = deriveAddress(Bare);
  return Addresses.try_emplace(&Bare, std::move(Derived)).first->second;
}

Address Modeller::deriveAddress(const Value &Pointer) {
  if (const auto *Step = dyn_cast<GEPOperator>(&Pointer))
    return follow(addressOf(*Step->getPointerOperand()), *Step);
  const auto *Call = dyn_cast<CallBase>(&Pointer);
  if (Call && Call->getCalledOperand()->getName() == ErrnoFunction)
    return pseudoGlobal(model::Errno);
  if (const auto *Phi = dyn_cast<PHINode>(&Pointer);
      Phi && Code.Loops.isLoopHeader(Phi->getParent()))
    if (std::optional<Address> Walk = walkOf(*Phi))
      return *Walk;
  if (const auto *Load = dyn_cast<LoadInst>(&Pointer)) {
    // Loads of one value share an access, and so a base.
    int Access = accessOf(*Load);
    if (auto [Earlier, IsNew] =
            LoadedBases.try_emplace(Access, Result.Bases.size());
        !IsNew)
      return {Earlier->second};
  }
  // A merge may lead back to itself, so its number comes first.
  int Number = addBase({});
  Addresses[&Pointer] = {Number};
  Pointers[Number] = &Pointer;
  Base Made = describeBase(Pointer);
  Result.Bases[Number] = std::move(Made);
  // The constant that holds its address may be missing from the IR.
  if (const clang::VarDecl *Variable = isa<GlobalVariable>(Pointer)
                                           ? U.accesses().variableOf(Pointer)
                                           : nullptr;
      Variable && Text.Indirect.contains(Variable->getCanonicalDecl()))
    Result.Escaping.push_back(Number);
  return {Number};
}

Address Modeller::follow(Address From, const GEPOperator &Step) {
  Type *Outer = nullptr;
  bool IsMember = false;
  for (auto At = gep_type_begin(Step); At != gep_type_end(Step);
       Outer = At.getIndexedType(), ++At) {
    const Value &Index = *At.getOperand();
    if (StructType *Record = At.getStructTypeOrNull()) {
      From.Offset =
          From.Offset +
          Layout.getStructLayout(Record)
              ->getElementOffset(cast<ConstantInt>(Index).getZExtValue())
              .getFixedValue();
      IsMember = true;
      continue;
    }
    Polynomial Stride =
        Layout.getTypeAllocSize(At.getIndexedType()).getKnownMinValue();
    if (Outer && Outer->isArrayTy()) {
      From.Subscripts.push_back({Stride, Known.of(Index, true)});
      // An array at the end of a struct is often longer than it says.
      const auto *Member = dyn_cast<GEPOperator>(Step.getPointerOperand());
      auto *Record = Member && Member->getNumIndices() == 2
                         ? dyn_cast<StructType>(Member->getSourceElementType())
                         : nullptr;
      bool IsTrailing =
          Record &&
          cast<ConstantInt>(Member->getOperand(2))->getZExtValue() + 1 ==
              Record->getNumElements() &&
          !isa<AllocaInst, GlobalVariable>(Member->getPointerOperand());
      if (Outer->getArrayNumElements() > 1 && !IsTrailing && !IsMember)
        From.Subscripts.back().Extent = Outer->getArrayNumElements();
      continue;
    }
    model::Subscript By{Stride};
    if (Promoted::isScaledByRow(Index)) {
      By.Stride = Known.settle(
          Stride * Known.of(*cast<User>(Index).getOperand(1), true),
          loopOf(Step));
      By.Index = Known.of(*cast<User>(Index).getOperand(0), true);
    } else {
      By.Index = Known.of(Index, true);
    }
    const auto *Instruction = dyn_cast<GetElementPtrInst>(&Step);
    if (Instruction && Promoted::isInVariableRow(*Instruction) &&
        !From.Subscripts.empty()) {
      Polynomial Row = From.Subscripts.back().Stride,
                 Extent = quotient(Row, By.Stride);
      if (Extent * By.Stride == Row && !Extent.asNumber())
        By.Extent = Extent;
    }
    if (By.Extent || (!By.Stride.asNumber() && By.Index == 0))
      From.Subscripts.push_back(By);
    else
      From.advance(By);
  }
  return From;
}

std::optional<Address> Modeller::walkOf(const PHINode &Phi) {
  const Loop &Around = *Code.Loops.getLoopFor(Phi.getParent());
  const Value *Next = Phi.getIncomingValueForBlock(Around.getLoopLatch());
  if (!stepsFrom(*Next, Phi))
    return std::nullopt;
  Address Walk =
      addressOf(*Phi.getIncomingValueForBlock(Around.getLoopPreheader()));
  Walk.Subscripts.push_back({1, Known.walkOf(Phi)});
  return Walk;
}

/// A temporary is made anew in the innermost loop that holds all its uses,
/// among them those that promotion has removed.
int Modeller::homeOf(const AllocaInst &Storage) {
  SmallVector<const BasicBlock *> Uses;
  for (const User *Each : Storage.users())
    Uses.push_back(cast<Instruction>(Each)->getParent());
  for (auto [Object, Block] : Code.Captures)
    if (Object == &Storage)
      Uses.push_back(Block);
  const Loop *Home = Uses.empty() ? nullptr : Code.Loops.getLoopFor(Uses[0]);
  for (const BasicBlock *Each : Uses)
    while (Home && !Home->contains(Each))
      Home = Home->getParentLoop();
  return Home ? LoopNumbers.at(Home) : None;
}

Base Modeller::describeVariable(Base Made, const clang::VarDecl *Variable) {
  if (!Variable)
    return Made;
  clang::QualType Type = Variable->getMostRecentDecl()->getType();
  std::string Spelling = Text.nameOf(*Variable);
  Made.Name = Spelling.empty() ? Variable->getNameAsString() : Spelling;
  Made.Loop = loopDeclaring(Variable->getCanonicalDecl());
  if (Type->isIncompleteType() || Type->isReferenceType())
    return Made;
  // An initialiser may give a flexible array member elements.
  if (const clang::RecordDecl *Record = Type->getAsRecordDecl();
      Record && Record->hasFlexibleArrayMember())
    return Made;
  if (Type->isConstantSizeType())
    Made.Size = U.ast().getTypeSizeInChars(Type).getQuantity();
  Made.IsCopyable = isCopyable(Type, U.ast()) && !Variable->isImplicit() &&
                    !Spelling.empty() &&
                    !Variable->hasAttr<clang::CUDASharedAttr>() &&
                    !Variable->getTLSKind();
  return Made;
}

Base Modeller::describeBase(const Value &Pointer) {
  if (isa<ConstantPointerNull, UndefValue, Function>(Pointer))
    return {isa<Function>(Pointer) ? Base::Unknown : Base::Null};
  if (const auto *Global = dyn_cast<GlobalVariable>(&Pointer))
    return describeVariable({.Kind = Base::Global,
                             .Number = Globals(symbolOf(*Global)),
                             .Name = Global->getName().str()},
                            U.accesses().variableOf(*Global));
  if (const auto *Incoming = dyn_cast<Argument>(&Pointer)) {
    const clang::VarDecl *Variable =
        Code.Function.Arguments[Incoming->getArgNo()].Variable;
    if (Incoming->hasByValAttr())
      return describeVariable({Base::Local, int(Incoming->getArgNo())},
                              Variable);
    if (Incoming->hasStructRetAttr())
      for (const clang::VarDecl *Each : make_first_range(Text.DeclaredIn))
        if (Each->isNRVOVariable() &&
            (!Variable || Each->getLocation() < Variable->getLocation()))
          Variable = Each;
    return {.Kind = Base::Parameter,
            .Number = int(Incoming->getArgNo()),
            .Name = Variable ? Variable->getNameAsString()
                             : Incoming->getName().str(),
            .IsRestrict = Incoming->hasNoAliasAttr(),
            .IsResult =
                Incoming->hasStructRetAttr() && Incoming->hasNoAliasAttr()};
  }

  Base Made{.Loop = loopOf(Pointer)};
  if (const auto *Storage = dyn_cast<AllocaInst>(&Pointer)) {
    Made.Kind = Base::Local;
    if (const clang::VarDecl *Variable =
            Code.Function.Variables.lookup(Storage))
      return describeVariable(Made, Variable);
    if (Storage->isStaticAlloca())
      Made.Loop = homeOf(*Storage);
    else
      Made.Kind = Base::Allocation;
  } else if (const auto *Load = dyn_cast<LoadInst>(&Pointer)) {
    Made.Kind = Base::Loaded;
    Made.Number = accessOf(*Load);
    std::optional<VectorPointer> InVector = vectorPointerReadBy(*Load);
    Made.IsOwned = InVector.has_value();
    Made.IsStart = InVector && InVector->IsStart;
    const Address &Holder = Result.Accesses[Made.Number].At;
    if (Holder.Base != None)
      Made.Name = Result.Bases[Holder.Base].Name;
    if (std::string Member = memberAt(*Code.Function.Source, Holder.Offset);
        Made.Name == "this" && !Member.empty())
      Made.Name = Member;
  } else if (const auto *Call = dyn_cast<CallBase>(&Pointer)) {
    Made.Name = calleeName(U, *Call) + "()";
    if (std::optional<LibraryCall> Effect = libraryCallOf(*Call)) {
      Made.Kind = Effect->Does == LibraryCall::Allocates ? Base::Allocation
                                                         : Base::Unknown;
    } else {
      Made.Kind = Base::Result;
      Made.Number = callNumber(*Call);
    }
  } else if (isa<PHINode, SelectInst>(Pointer)) {
    Made.Kind = Base::Merged;
    for (const Value *Object : objectsOf(Pointer))
      Made.Candidates.push_back(addressOf(*Object).Base);
    if (!Made.Candidates.empty())
      Made.Name = Result.Bases[Made.Candidates.front()].Name;
  }
  return Made;
}

} // namespace hone
