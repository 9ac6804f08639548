// Lists what a function does, in an order that every run follows.

#include "hone/analyses/AccessTable.h"
#include "model/Modeller.h"
#include "model/Types.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {

using model::Access;
using model::Event;
using model::None;
using model::Step;

namespace {

/// Whether \p Copy may turn a pointer into an integer, or the other way. Clang
/// describes the members of a struct that it copies.
bool mayChangeType(const MemTransferInst &Copy) {
  const auto *Source =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Copy.getSource()));
  return !Copy.hasMetadata(LLVMContext::MD_tbaa_struct) &&
         !(Source && Source->isConstant());
}

bool isThroughRestrict(const Location &Spelled) {
  return Spelled.Root->getType().isRestrictQualified() &&
         count_if(Spelled.Path, [](const Location::Step &Each) {
           return Each.Kind == Location::Step::Pointee;
         }) == 1;
}

bool isInlined(const Instruction &I) {
  return I.getDebugLoc() && I.getDebugLoc().getInlinedAt();
}

/// Whether the model follows what \p Operand's user does with the pointer.
bool isFollowed(const Use &Operand) {
  const User *By = Operand.getUser();
  if (isa<PtrToIntInst>(By)) // The difference of two pointers is a number.
    return all_of(By->users(), [](const User *Next) {
      return Operator::getOpcode(Next) == Instruction::Sub &&
             all_of(Next->operands(), IsaPred<PtrToIntOperator>);
    });
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By))
    return Operand.getOperandNo() == 0;
  return isa<LoadInst, StoreInst, ICmpInst, CallBase, ReturnInst>(By) ||
         (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(By) &&
          By->getType()->isPointerTy());
}

} // namespace

Modeller::Modeller(const Unit &U, const Promoted &Code, const SourceLoops &Text,
                   GlobalNumbers Globals, model::Function &Result)
    : U(U), Code(Code), Text(Text), Globals(Globals), Result(Result),
      Layout(Code.Function.Body->getDataLayout()),
      Pointers(U, Code.Function, /*IsGuarded=*/false),
      Known(U, Code.Function, Pointers, Code.Dominators, Code.Loops, Pool) {}

void Modeller::run() {
  const Function &Body = *Code.Function.Body;
  matchLoops();
  addArguments();
  for (const Argument &Each : Body.args())
    if (Each.hasByValAttr())
      addAccess({.At = addressOf(Each), .Writes = true, .MovesBytes = true},
                Body.getEntryBlock().front());

  for (const BasicBlock *Block : ReversePostOrderTraversal(&Body)) {
    if (Code.Loops.isLoopHeader(Block))
      addStep(Step::Loop, loopOf(*Block),
              *Code.Loops.getLoopFor(Block)->getLoopPreheader());
    Available.clear();
    for (const Instruction &I : *Block) {
      size_t Before = stepsOf(*Block).size();
      addInstruction(I);
      ArrayRef<Step> Added = ArrayRef(stepsOf(*Block)).drop_front(Before);
      int Started =
          !Added.empty() || isa<LoadInst>(I) ? loopStartedBy(I) : None;
      if (Started == None)
        continue;
      if (const auto *Load = dyn_cast<LoadInst>(&I)) // It may share its step.
        Result.Loops[Started].Start.push_back({Step::Access, accessOf(*Load)});
      else
        append_range(Result.Loops[Started].Start, Added);
    }
  }
  for (const Loop *Each : Code.Loops.getLoopsInPreorder())
    describeLoop(*Each);
  for (auto [Object, Block] : Code.Captures)
    Result.Captures.emplace_back(addressOf(*Object).Base, loopOf(*Block));
}

int Modeller::variableNumber(const clang::VarDecl *Variable) {
  auto [Number, IsNew] =
      Variables.try_emplace(Variable, Result.Variables.size());
  bool IsNamed = Variable && (!Variable->isImplicit() ||
                              isa<clang::ImplicitParamDecl>(Variable));
  if (IsNew)
    Result.Variables.push_back(
        {IsNamed ? Text.nameOf(*Variable) : "", loopDeclaring(Variable)});
  return Number->second;
}

std::vector<Step> &Modeller::stepsOf(const BasicBlock &Block) {
  return loopOf(Block) == None ? Result.Steps
                               : Result.Loops[loopOf(Block)].Steps;
}

void Modeller::addStep(Step::StepKind Kind, int Number, const BasicBlock &In) {
  stepsOf(In).push_back({Kind, Number, guardOf(In)});
}

void Modeller::escape(const Value &Pointer) {
  Result.Escaping.push_back(addressOf(Pointer).Base);
}

void Modeller::addComparison(const Value &Left, const Value &Right) {
  SmallVector<int, 2> Bases;
  for (const Value *Each : {&Left, &Right}) {
    if (const auto *Number = dyn_cast<PtrToIntOperator>(Each))
      Each = Number->getPointerOperand();
    if (!Each->getType()->isPointerTy() || isa<ConstantPointerNull>(Each))
      return;
    Bases.push_back(addressOf(*Each).Base);
  }
  if (Bases[0] != Bases[1])
    append_range(Result.Compared, Bases);
}

void Modeller::addInstruction(const Instruction &I) {
  for (const Use &Operand : I.operands())
    if (Operand->getType()->isPointerTy() && !isFollowed(Operand))
      escape(*Operand);
  if (isa<ICmpInst>(I) || I.getOpcode() == Instruction::Sub)
    addComparison(*I.getOperand(0), *I.getOperand(1));
  if (I.mayWriteToMemory())
    Available.clear();
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return addLoad(*Load);
  if (isa<ReturnInst>(I) && I.getNumOperands() &&
      I.getOperand(0)->getType()->isPointerTy())
    Result.Returned.push_back(addressOf(*I.getOperand(0)));

  SmallVector<MemoryOperand, 2> Operands = memoryOperandsOf(I);
  int Source = None;
  for (const MemoryOperand &Each : reverse(Operands)) {
    Access Made = describeAccess(Each);
    Made.CopiedFrom = Source;
    Source = addAccess(std::move(Made), I);
  }
  if (const auto *Call = dyn_cast<CallBase>(&I); Call && Operands.empty()) {
    if (std::optional<LibraryCall> Effect = libraryCallOf(*Call))
      addLibraryCall(*Call, *Effect);
    else
      addCall(*Call);
  } else if (Operands.empty() &&
             (I.mayReadOrWriteMemory() || isa<ResumeInst>(I))) {
    Result.Events.push_back(
        {isa<ResumeInst>(I) ? Event::Leaves : Event::Synchronises,
         I.getOpcodeName(), U.placeOf(I)});
    addStep(Step::Event, Result.Events.size() - 1, *I.getParent());
  }
}

int Modeller::accessOf(const LoadInst &Load) {
  auto [Number, IsNew] = Loads.try_emplace(&Load, Result.Accesses.size());
  int Own = Number->second;
  if (IsNew) {
    Result.Accesses.emplace_back();
    Access Made = describeAccess(memoryOperandsOf(Load).front());
    Result.Accesses[Own] = std::move(Made);
  }
  return Own;
}

void Modeller::addLoad(const LoadInst &Load) {
  std::pair Key(addressOf(*Load.getPointerOperand()), Load.getType());
  // Two names for one address stay apart: reductions ask how each is spelled.
  const clang::VarDecl *Root = U.accesses().locationOf(Load).Root;
  auto Earlier = Available.find(Key);
  if (Earlier != Available.end() && Load.isSimple() &&
      Key.first.bytes().isExact() && !Loads.contains(&Load) &&
      Result.Accesses[Earlier->second].Variable ==
          (Root && !isInlined(Load) ? variableNumber(Root) : None)) {
    Loads[&Load] = Earlier->second;
    return;
  }
  addStep(Step::Access, Available[Key] = accessOf(Load), *Load.getParent());
}

Access Modeller::accessBy(const Instruction &I, model::Address At) {
  Access Made{.At = std::move(At), .Loop = loopOf(I), .Where = U.placeOf(I)};
  const std::string &Name = Result.Bases[Made.At.Base].Name;
  Made.Location = Name.empty()                 ? "unnamed memory"
                  : Made.At.Subscripts.empty() ? Name
                                               : Name + "[]";
  return Made;
}

Access Modeller::describeAccess(const MemoryOperand &Operand) {
  const Instruction &I = *Operand.Access;
  Access Made = accessBy(I, addressOf(*Operand.Address));
  Made.Size = Operand.Type
                  ? Layout.getTypeStoreSize(Operand.Type).getKnownMinValue()
                  : numberOf(*Operand.Length, false);
  Made.Reads = Operand.Reads;
  Made.Writes = Operand.Writes;
  Made.Type = typeOf(I, *getUnderlyingObject(Operand.Address));
  Made.IsShared = I.isVolatile() || I.isAtomic();

  const Value *Stored = isa<StoreInst>(I) ? I.getOperand(0) : nullptr;
  if (Stored && Stored->getType()->isPointerTy())
    Made.Stored = addressOf(*Stored);
  else if (Operand.Type && !(isa<LoadInst>(I) && I.getType()->isPointerTy()))
    Made.MovesBytes = is_contained({"", "any pointer"}, scalarOf(Made.Type)) &&
                      !isa_and_nonnull<ConstantData>(Stored);
  else if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    Made.MovesBytes = mayChangeType(*Copy);

  const Location &Spelled = U.accesses().locationOf(I);
  if (!Spelled.Root || (isa<MemTransferInst>(I) && Operand.Reads))
    return Made;
  if (!isInlined(I)) {
    Made.Location = Spelled.name();
    Made.Variable = variableNumber(Spelled.Root);
    Made.IsRestrict = isThroughRestrict(Spelled);
  } else if (U.isUserCode(Spelled.Root->getLocation())) {
    Made.Location = Spelled.name();
    Made.Callee = I.getDebugLoc()->getScope()->getSubprogram()->getName();
    Made.IsCallees = Spelled.Root->hasGlobalStorage();
  }
  return Made;
}

int Modeller::addAccess(Access Made, const Instruction &I) {
  Result.Accesses.push_back(std::move(Made));
  addStep(Step::Access, Result.Accesses.size() - 1, *I.getParent());
  return Result.Accesses.size() - 1;
}

void Modeller::addEvent(Event::EventKind Kind, const CallBase &Call,
                        StringRef Name) {
  Result.Events.push_back(
      {Kind, Name.empty() ? calleeName(U, Call) : Name.str(), U.placeOf(Call)});
  addStep(Step::Event, Result.Events.size() - 1, *Call.getParent());
}

void Modeller::addLibraryCall(const CallBase &Call, const LibraryCall &Effect) {
  auto Touch = [&](model::Address At, bool Reads, bool Writes,
                   bool MovesBytes) {
    Access Made = accessBy(Call, std::move(At));
    Made.Reads = Reads;
    Made.Writes = Writes;
    Made.MovesBytes = MovesBytes;
    addAccess(std::move(Made), Call);
  };
  if (Call.getIntrinsicID() == Intrinsic::threadlocal_address) {
    int Variable = addressOf(Call).Base;
    return addEvent(Event::PerThread, Call, Result.Bases[Variable].Name);
  }
  if (const Function *Callee = Call.getCalledFunction();
      Callee && !Callee->isIntrinsic()) {
    addEvent(Event::Library, Call);
    Result.Events.back().Symbol = Callee->getName();
  }
  if (Effect.IsPerThread)
    addEvent(Event::PerThread, Call);
  for (const Use &Argument : Call.args()) {
    if (!Argument->getType()->isPointerTy())
      continue;
    char Use = Effect.useOf(Argument.getOperandNo());
    if (Use != '-')
      Touch(addressOf(*Argument), Use != 'f', Use != 'r' && Use != 'e',
            Use != 'f');
    if (Use == 'e' || Use == 'c' ||
        (Use == '-' && Call.getType()->isPointerTy()))
      escape(*Argument);
  }
  if (!Effect.HiddenState.empty())
    Touch(pseudoGlobal(Effect.HiddenState), true, true, false);
  if (Effect.SetsErrno && U.side() == Side::Host) {
    Touch(pseudoGlobal(model::Errno), false, true, false);
    addEvent(Event::SetsErrno, Call);
  }
  if (Effect.Does == LibraryCall::InputOutput)
    addEvent(Event::InputOutput, Call);
  else if (Effect.Does == LibraryCall::Leaves)
    addEvent(Event::Leaves, Call);
  else if (Effect.Does == LibraryCall::Synchronises)
    addEvent(Event::Synchronises, Call);
}

int Modeller::callNumber(const CallBase &Call) {
  auto [Number, IsNew] = Calls.try_emplace(&Call, Result.Calls.size());
  if (IsNew)
    Result.Calls.emplace_back();
  return Number->second;
}

void Modeller::addCall(const CallBase &Call) {
  if (Call.getCalledOperand()->getName() == ErrnoFunction)
    return addEvent(Event::PerThread, Call, model::Errno);
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  model::Call Made{.Symbol = Callee ? Callee->getName().str() : "",
                   .Name = calleeName(U, Call),
                   .Where = U.placeOf(Call),
                   .IsCaught = isa<InvokeInst>(Call)};
  for (const Use &Each : Call.args()) {
    model::Call::Argument Passed;
    if (Each->getType()->isIntegerTy()) {
      Passed = {.Value = numberOf(*Each, true),
                .Bits = Each->getType()->getIntegerBitWidth()};
    } else if (Type *Copied = Call.getParamByValType(Each.getOperandNo())) {
      Access Copy = accessBy(Call, addressOf(*Each));
      Copy.Size = Layout.getTypeStoreSize(Copied).getKnownMinValue();
      Copy.Reads = Copy.MovesBytes = true;
      addAccess(std::move(Copy), Call);
    } else if (Each->getType()->isPointerTy()) {
      Passed.Pointer = addressOf(*Each);
    }
    Made.Arguments.push_back(std::move(Passed));
  }
  int Number = callNumber(Call);
  Result.Calls[Number] = std::move(Made);
  addStep(Step::Call, Number, *Call.getParent());
}

} // namespace hone
