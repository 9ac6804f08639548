// Lists what a function does, in an order that every run follows.

#include "hone/analyses/AccessTable.h"
#include "hone/analyses/Anchors.h"
#include "hone/analyses/NamedConstants.h"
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

/// Whether an atomic access to \p I's memory could serve as a lock or a flag.
bool canSignal(const Instruction &I, Side Where) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  // CUDA's atomic functions are relaxed, although Clang marks them otherwise.
  if (Where == Side::Device)
    return !Update || Update->getOperation() == AtomicRMWInst::Xchg;
  return !Update || Update->getOrdering() != AtomicOrdering::Monotonic;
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
      Layout(Code.Function.Body->getDataLayout()), Known(U, Code, *this) {}

void Modeller::run() {
  const Function &Body = *Code.Function.Body;
  matchLoops();
  for (const BasicBlock &Block : Body)
    if (isa<ReturnInst>(Block.getTerminator()))
      Returning.insert_range(inverse_depth_first(&Block));
  for (const Argument &Each : Body.args())
    if (Each.hasByValAttr() && !Code.IsExcerpt)
      addAccess({.At = addressOf(Each), .Writes = true, .MovesBytes = true},
                Body.getEntryBlock().front());

  for (const BasicBlock *Block : ReversePostOrderTraversal(&Body)) {
    if (Code.Loops.isLoopHeader(Block))
      addStep(Step::Loop, loopOf(*Block),
              *Code.Loops.getLoopFor(Block)->getLoopPreheader());
    Available.clear();
    for (const Instruction &I : *Block) {
      size_t Before = stepsOf(*Block).size();
      if (Code.IsExcerpt)
        addAnchors(I);
      addInstruction(I);
      auto Added = MutableArrayRef(stepsOf(*Block)).drop_front(Before);
      if (const DILocation *At = I.getDebugLoc();
          Code.IsExcerpt && At && !Added.empty() &&
          (isInlined(I) || isa<CallBase>(I))) {
        while (At->getInlinedAt())
          At = At->getInlinedAt();
        for (Step &Each : Added)
          Each.Site = U.placeOf(At).Offset;
      }
      const auto *Load = dyn_cast<LoadInst>(&I);
      int Started = !Added.empty() || (Load && !U.constants().loadedBy(*Load))
                        ? loopStartedBy(I)
                        : None;
      if (Started == None)
        continue;
      if (Load) // It may share its step.
        Result.Loops[Started].Start.push_back({Step::Access, accessOf(*Load)});
      else
        append_range(Result.Loops[Started].Start, Added);
    }
  }
  for (const Loop *Each : Code.Loops.getLoopsInPreorder())
    describeLoop(*Each);
  for (auto [Object, Block] : Code.Captures)
    Result.Captures.emplace_back(addressOf(*Object).Base, loopOf(*Block));
  // A lead or a guard may meet further merges.
  for (size_t Number = 0; Number < Pointers.size(); ++Number) {
    if (const Value *Merge = Code.IsExcerpt ? mergeBehind(Number) : nullptr) {
      Polynomial Lead = Known.of(*Merge, true);
      Result.Bases[Number].Lead = std::move(Lead);
    }
    Known.finish();
  }
  Known.finish();
  Result.Terms = Known.Table.list();
  if (Code.IsExcerpt)
    Result.Names.assign(Known.Names.begin(), Known.Names.end());
}

void Modeller::addAnchors(const Instruction &I) {
  for (const DbgVariableRecord &Each : filterDbgVars(I.getDbgRecordRange())) {
    int Number = Anchors::numberOf(Each);
    if (Number == None || Each.isKillLocation() ||
        Each.getExpression()->getNumElements())
      continue;
    const BasicBlock &Block = *I.getParent();
    model::Anchor Made{.Number = Number,
                       .At = {loopOf(Block), guardOf(Block)},
                       .IsFinal = !Returning.contains(&Block)};
    const Value &V = *Each.getValue();
    const auto *E = dyn_cast<clang::Expr>(&U.anchors()[Number]);
    Made.Value =
        E && V.getType()->isIntegerTy()
            ? Known.of(V, E->getType()->isSignedIntegerOrEnumerationType())
            : Known.identityOf(V);
    if (const auto *Load = dyn_cast<LoadInst>(&V);
        Load && Loads.contains(Load) && Anchors::numberOf(*Load) == Number)
      Made.Access = Loads[Load];
    if (V.getType()->isPointerTy())
      Made.Target = addressOf(V);
    Result.Anchors.push_back(std::move(Made));
  }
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
  int Guard = guardOf(In);
  stepsOf(In).push_back({Kind, Number, Guard, None, !Returning.contains(&In),
                         int(In.getNumber())});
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
    return U.constants().loadedBy(*Load) ? void() : addLoad(*Load);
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
                  : Known.of(*Operand.Length, false);
  Made.Reads = Operand.Reads;
  Made.Writes = Operand.Writes;
  Made.Type = typeOf(I, *getUnderlyingObject(Operand.Address));
  Made.IsShared = I.isVolatile() || I.isAtomic();
  Made.IsAtomic = I.isAtomic();
  Made.MaySignal = I.isVolatile() || (I.isAtomic() && canSignal(I, U.side()));
  Made.IsAnswered = I.isAtomic() && !I.use_empty();
  if (Made.IsShared && Code.IsExcerpt)
    Made.Callee = libraryEntryOf(U, I);

  const Value *Stored = isa<StoreInst>(I) ? I.getOperand(0) : nullptr;
  if (Stored && Stored->getType()->isPointerTy())
    Made.Stored = addressOf(*Stored);
  else if (Operand.Type && !(isa<LoadInst>(I) && I.getType()->isPointerTy()))
    Made.MovesBytes = is_contained({"", "any pointer"}, scalarOf(Made.Type)) &&
                      !isa_and_nonnull<ConstantData>(Stored);
  else if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    Made.MovesBytes = mayChangeType(*Copy);

  // What an accessor reads is best known as a member of the caller's object.
  if (const auto *Object =
          isInlined(I) && I.getType()->isIntOrPtrTy() &&
                  Made.At.bytes().asNumber()
              ? dyn_cast_or_null<Argument>(Pointers[Made.At.Base])
              : nullptr)
    if (const clang::VarDecl *Named =
            Code.Function.Arguments[Object->getArgNo()].Variable;
        Named && !Code.IsExcerpt)
      if (Location Member = Location::of(*Named).at(
              Named->getType()->isPointerOrReferenceType(),
              *Made.At.bytes().asNumber(), {},
              Layout.getTypeStoreSize(I.getType()));
          Member.Root) {
        Made.Location = Member.plainName();
        return Made;
      }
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
  if (std::string Read = geometryReadBy(Call); !Read.empty())
    Result.Geometry.insert(Read);
  if (readsLane(Call))
    Result.Geometry.insert({"threadIdx.x", "threadIdx.y", "threadIdx.z"});
  Result.ThreadsDiffer |= identifiesThread(Call);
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
  else if (Effect.Does == LibraryCall::Fence)
    addEvent(Event::Synchronises, Call);
  else if (Effect.Does == LibraryCall::Barrier)
    addEvent(Event::Barrier, Call);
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
  if (Code.IsExcerpt && onlyComputes(Call))
    return;
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  model::Call Made{.Symbol = Callee ? Callee->getName().str() : "",
                   .Name = calleeName(U, Call),
                   .Where = U.placeOf(Call),
                   .IsCaught = isa<InvokeInst>(Call)};
  Made.Callee = !libraryEntryOf(U, Call).empty() ? model::Call::InLibrary
                : Call.isInlineAsm()             ? model::Call::Assembly
                : !Callee                        ? model::Call::Indirect
                : Callee->isDeclaration()        ? model::Call::Named
                : Callee->isVarArg() || Callee->isInterposable()
                    ? model::Call::Replaceable
                    : model::Call::Directed;
  for (const Use &Each : Call.args()) {
    model::Call::Argument Passed;
    if (Each->getType()->isIntegerTy()) {
      Passed = {.Value = Known.of(*Each, true),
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
