#include "hone/analyses/AccessTable.h"

#include "hone/analyses/Launches.h"
#include "hone/analyses/Unit.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace hone {
namespace {

uint64_t numberIn(const MDOperand &Operand) {
  return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
}

/// Clang records a declaration in metadata by its address.
const clang::VarDecl *variableIn(const MDOperand &Operand) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto *D = reinterpret_cast<const clang::Decl *>(numberIn(Operand));
  return dyn_cast_or_null<clang::VarDecl>(D);
}

/// The parameter, counted from 1, that is declared to live at \p Storage.
unsigned parameterNumber(Value &Storage) {
  for (const DbgVariableRecord *Declare : findDVRDeclares(&Storage))
    if (!Declare->getVariable()->isArtificial())
      return Declare->getVariable()->getArg();
  return 0;
}

} // namespace

AccessTable::AccessTable(const Unit &U, Module &Module)
    : MetadataKind(Module.getContext().getMDKindID("hone.access")) {
  findGlobals(Module);
  Type *Number = Type::getInt32Ty(Module.getContext());
  for (Function &Function : Module) {
    findLocals(U, Function);
    for (Instruction &I : instructions(Function)) {
      std::optional<MemoryLocation> Accessed = MemoryLocation::getOrNone(&I);
      if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
        Accessed = MemoryLocation::getForDest(Fill);
      if (!Accessed)
        continue;
      uint64_t Size = Accessed->Size.hasValue()
                          ? Accessed->Size.getValue().getKnownMinValue()
                          : UINT32_MAX;
      I.setMetadata(MetadataKind,
                    MDNode::get(Module.getContext(),
                                ConstantAsMetadata::get(
                                    ConstantInt::get(Number, Entries.size()))));
      Entries.push_back(locate(*Accessed->Ptr, Size, Module.getDataLayout()));
    }
  }
}

const Location &AccessTable::locationOf(const Instruction &Access) const {
  const MDNode *Entry = Access.getMetadata(MetadataKind);
  return Entries[Entry ? numberIn(Entry->getOperand(0)) : 0];
}

void AccessTable::findGlobals(const Module &Module) {
  const NamedMDNode *Globals =
      Module.getNamedMetadata("clang.global.decl.ptrs");
  if (!Globals)
    return;
  for (const MDNode *Pair : Globals->operands())
    if (auto *Global =
            mdconst::dyn_extract_or_null<Constant>(Pair->getOperand(0)))
      if (const clang::VarDecl *Variable = variableIn(Pair->getOperand(1)))
        Variables[Global->stripPointerCasts()] = Variable;
}

void AccessTable::findLocals(const Unit &U, Function &Function) {
  // Functions that Clang makes up have parameters that are long gone.
  const auto *Source =
      dyn_cast_or_null<clang::FunctionDecl>(U.declOf(Function));
  if (!Source || !Source->getDefinition())
    return;
  for (Instruction &I : instructions(Function)) {
    const MDNode *Node = I.getMetadata("clang.decl.ptr");
    const clang::VarDecl *Variable =
        Node ? variableIn(Node->getOperand(0)) : nullptr;
    const auto *Implicit = dyn_cast_or_null<clang::ImplicitParamDecl>(Variable);
    bool IsThis = Implicit && Implicit->getParameterKind() ==
                                  clang::ImplicitParamKind::CXXThis;
    if (IsThis) // Code generation leaves it without a context.
      const_cast<clang::VarDecl *>(Variable)->setDeclContext(
          const_cast<clang::FunctionDecl *>(Source));
    if (IsThis || (Variable && !Implicit))
      Variables[&I] = Variable;
  }

  Source = Source->getDefinition();
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(Source);
  bool HasThis = Method && Method->isImplicitObjectMemberFunction();
  for (Argument &Incoming : Function.args()) {
    // A struct in memory is its own storage; a scalar is stored on entry.
    if (unsigned Number = parameterNumber(Incoming);
        Number > HasThis && Number - HasThis <= Source->getNumParams())
      Variables[&Incoming] = Source->getParamDecl(Number - 1 - HasThis);
    for (User *Use : Incoming.users()) {
      if (isa<CastInst>(Use) && Use->hasOneUser())
        Use = Use->user_back();
      auto *Store = dyn_cast<StoreInst>(Use);
      const clang::VarDecl *Home =
          Store ? variableOf(*Store->getPointerOperand()) : nullptr;
      if (Home &&
          (isa<clang::ParmVarDecl>(Home) ||
           (isa<clang::ImplicitParamDecl>(Home) && isDeviceFunctor(*Source))) &&
          !Variables.contains(&Incoming) && !Home->getType()->isRecordType())
        Variables[&Incoming] = Home;
    }
  }
}

Location AccessTable::locate(const Value &Address, uint64_t Size,
                             const DataLayout &Layout) const {
  const Value *Base = Address.stripPointerCasts();
  int64_t Offset = 0;
  SmallVector<int64_t> Strides;
  while (const auto *Step = dyn_cast<GEPOperator>(Base)) {
    unsigned Bits = Layout.getIndexTypeSizeInBits(Step->getType());
    SmallMapVector<Value *, APInt, 4> Varying;
    APInt Fixed(Bits, 0);
    if (!Step->collectOffset(Layout, Bits, Varying, Fixed))
      return {};
    Offset += Fixed.getSExtValue();
    for (const auto &[Index, Stride] : Varying)
      Strides.push_back(Stride.getSExtValue());
    Base = Step->getPointerOperand()->stripPointerCasts();
  }
  if (const auto *Local = dyn_cast<IntrinsicInst>(Base);
      Local && Local->getIntrinsicID() == Intrinsic::threadlocal_address)
    Base = Local->getArgOperand(0);
  if (const clang::VarDecl *Variable = variableOf(*Base))
    return Location::of(*Variable).at(false, Offset, Strides, Size);
  if (const auto *Load = dyn_cast<LoadInst>(Base))
    return locate(*Load->getPointerOperand(), Layout.getPointerSize(), Layout)
        .at(true, Offset, Strides, Size);
  return {};
}

} // namespace hone
