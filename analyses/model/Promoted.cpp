#include "model/Promoted.h"

#include "frontend/Passes.h"
#include "hone/analyses/AccessTable.h"
#include "model/LibraryCalls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace hone {
namespace {

/// In instructions, without and with its callees.
constexpr unsigned MaxLeafSize = 120, MaxInlinedSize = 600;
constexpr StringLiteral RowTag = "hone.row";

/// Only a load can be told from the caller's own use of the name later on.
bool takesGlobalsAddress(const Instruction &I) {
  return !isa<LoadInst>(I) && any_of(I.operands(), [](const Use &Operand) {
    const auto *Global =
        dyn_cast<GlobalVariable>(Operand->stripInBoundsConstantOffsets());
    return Global && !Global->isConstant();
  });
}

/// `cudaMalloc(&p, n)` becomes `p = malloc(n)`, so that p can be a register.
void assignAllocation(CallBase &Call) {
  IRBuilder<> Builder(&Call);
  FunctionCallee Allocate = Call.getModule()->getOrInsertFunction(
      AllocationFunction, Builder.getPtrTy());
  Builder.CreateStore(Builder.CreateCall(Allocate), Call.getArgOperand(0));
  Call.setArgOperand(0,
                     Constant::getNullValue(Call.getArgOperand(0)->getType()));
}

/// The size of a row is positive, and a product of sizes cannot overflow.
void makeSizeExact(const Unit &U, Use &Size) {
  auto *I = dyn_cast<Instruction>(Size);
  if (I && I->getOpcode() == Instruction::Mul && !I->hasName()) {
    I->setHasNoSignedWrap();
    for (Use &Factor : I->operands())
      makeSizeExact(U, Factor);
  }
  auto *Source = isa_and_nonnull<ZExtInst>(I)
                     ? dyn_cast<Instruction>(I->getOperand(0))
                     : nullptr;
  if (!Source)
    return;
  clang::QualType Type = U.accesses().locationOf(*Source).Type;
  if (isa<OverflowingBinaryOperator>(Source)
          ? Source->hasNoSignedWrap()
          : !Type.isNull() && Type->isSignedIntegerType())
    Size = IRBuilder<>(I).CreateSExt(Source, I->getType());
}

void markVariableRows(const Unit &U, Function &Body) {
  for (Instruction &I : instructions(Body)) {
    auto *Step = dyn_cast<GetElementPtrInst>(&I);
    if (!Step || Step->getNumIndices() != 1 ||
        !Promoted::isScaledByRow(*Step->getOperand(1)))
      continue;
    makeSizeExact(U, cast<Instruction>(Step->getOperand(1))->getOperandUse(1));
    for (User *Next : Step->users())
      if (isa<GetElementPtrInst>(Next) &&
          Next->getName().starts_with("arrayidx"))
        cast<Instruction>(Next)->setMetadata(
            RowTag, MDNode::get(Body.getContext(), {}));
  }
}

/// Lets an iterator, which only wraps a pointer, become a register.
void unwrap(AllocaInst &Storage) {
  Type *Inner = Storage.getAllocatedType();
  while (Inner->isStructTy() && Inner->getStructNumElements() == 1)
    Inner = Inner->getStructElementType(0);
  if (Inner == Storage.getAllocatedType() || !Inner->isPointerTy())
    return;
  Storage.setAllocatedType(Inner);
  auto IsWhole = [](const User *Each) {
    return isa<GetElementPtrInst>(Each) &&
           cast<GetElementPtrInst>(Each)->hasAllZeroIndices();
  };
  while (any_of(Storage.users(), IsWhole)) {
    auto *Member = cast<Instruction>(*find_if(Storage.users(), IsWhole));
    Member->replaceAllUsesWith(&Storage);
    Member->eraseFromParent();
  }
}

/// Turns `*(c ? &a : &b)`, as in std::max, into `c ? a : b`.
void loadBeforeMerge(LoadInst &Load) {
  auto *Merge = dyn_cast<PHINode>(Load.getPointerOperand());
  if (!Merge || !Load.isSimple() || Merge->getParent() != Load.getParent() ||
      !Merge->hasOneUse() ||
      any_of(make_range(Merge->getIterator(), Load.getIterator()),
             std::mem_fn(&Instruction::mayHaveSideEffects)) ||
      !all_of(Merge->blocks(), [](const BasicBlock *From) {
        return From->getSingleSuccessor();
      }))
    return;
  PHINode *Loaded =
      PHINode::Create(Load.getType(), 0, "", Merge->getIterator());
  for (auto [Address, From] : zip(Merge->incoming_values(), Merge->blocks())) {
    Instruction *Early = Load.clone();
    Early->setOperand(0, Address);
    Early->insertBefore(From->getTerminator()->getIterator());
    Loaded->addIncoming(Early, From);
  }
  Load.replaceAllUsesWith(Loaded);
  Load.eraseFromParent();
  Merge->eraseFromParent();
}

/// Makes the use of \p V that keeps passes away from it.
Instruction *pin(Value &V, Instruction &Before) {
  IRBuilder<> Builder(&Before);
  return Builder.CreateCall(
      Before.getModule()->getOrInsertFunction(
          "hone.pin", FunctionType::get(Builder.getVoidTy(), true)),
      &V);
}

} // namespace

Leaves::Leaves(const Unit &U, const Module &IR) {
  for (const llvm::Function &Each : IR)
    if (const clang::Decl *Source = U.declOf(Each))
      Functions[Source->getCanonicalDecl()] = &Each;
}

bool Leaves::onlyReads(const clang::FunctionDecl &Callee) {
  const llvm::Function *Code = Functions.lookup(Callee.getCanonicalDecl());
  return Code && onlyReads(*Code);
}

bool Leaves::onlyReads(const llvm::Function &Callee) {
  if (auto [Cached, IsNew] = Readers.try_emplace(&Callee, false); !IsNew)
    return Cached->second;
  auto IsHarmless = [&](const Instruction &I) {
    if (const auto *Call = dyn_cast<CallBase>(&I))
      return onlyComputes(*Call) || (Call->getCalledFunction() &&
                                     onlyReads(*Call->getCalledFunction()));
    return !I.mayWriteToMemory() ||
           (isa<StoreInst>(I) &&
            isa<AllocaInst>(getUnderlyingObject(I.getOperand(1))));
  };
  bool Result = Callee.isDeclaration()
                    ? !Callee.use_empty() &&
                          all_of(Callee.users(),
                                 [](const User *By) {
                                   return isa<CallBase>(By) &&
                                          onlyComputes(*cast<CallBase>(By));
                                 })
                    : !Callee.isInterposable() &&
                          all_of(instructions(Callee), IsHarmless);
  return Readers[&Callee] = Result;
}

bool Leaves::contains(const llvm::Function &Callee) {
  if (auto [Cached, IsNew] = Sizes.try_emplace(&Callee, 0); !IsNew)
    return Cached->second > 0;
  if (Callee.isDeclaration() || Callee.getInstructionCount() > MaxLeafSize)
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Callee, BackEdges);
  bool IsLeaf =
      BackEdges.empty() &&
      all_of(instructions(Callee), [&](const Instruction &I) {
        const auto *Call = dyn_cast<CallBase>(&I);
        const llvm::Function *Next = Call ? Call->getCalledFunction() : nullptr;
        return !takesGlobalsAddress(I) &&
               (!Call ||
                (Next && (Next->isIntrinsic() || Next->doesNotReturn() ||
                          libraryCallOf(*Call) || contains(*Next))));
      });
  unsigned Size = Callee.getInstructionCount();
  for (const Instruction &I : instructions(Callee))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      Size += Sizes.lookup(Call->getCalledFunction());
  Sizes[&Callee] = IsLeaf && Size <= MaxInlinedSize ? Size : 0;
  return Sizes[&Callee] > 0;
}

// Clang names the multiplications that the program spells, but not these.
bool Promoted::isScaledByRow(const Value &Index) {
  const auto *Product = dyn_cast<BinaryOperator>(&Index);
  return Product && Product->getOpcode() == Instruction::Mul &&
         Product->hasNoSignedWrap() &&
         (!Product->hasName() || Product->getName().starts_with("vla.index"));
}

bool Promoted::isInVariableRow(const GetElementPtrInst &Step) {
  return Step.hasMetadata(RowTag);
}

Promoted::Promoted(Unit &U, const clang::FunctionDecl &Source,
                   llvm::Function &Original, Leaves &Inlined, bool Catches)
    : Callees(&Inlined), Function(Flattened::copyOf(U, Source, Original)) {
  llvm::Function &Body = *Function.Body;
  // Only the function's own variables count; those of callees are temporaries.
  inlineCallees(U, Function, [&](const llvm::Function &Callee) {
    bool IsLeaf = Inlined.contains(Callee);
    if (IsLeaf)
      InlinedCallees.insert(&Callee);
    return IsLeaf;
  });
  for (BasicBlock &Block : Body)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator());
        Invoke && !Catches)
      changeToCall(Invoke);
  removeUnreachableBlocks(Body);

  markVariableRows(U, Body);
  findLoops();
  if (!IsReducible)
    return;

  for (Instruction &I : instructions(Body))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (std::optional<LibraryCall> Known = libraryCallOf(*Call);
          Known && Known->Does == LibraryCall::AllocatesInto)
        assignAllocation(*Call);
  if (!InlinedCallees.empty())
    splitTemporaries();
  promoteScalars();
}

Promoted::Promoted(const Unit &U, Flattened Whole)
    : IsExcerpt(true), Function(std::move(Whole)) {
  llvm::Function &Body = *Function.Body;
  removeUnreachableBlocks(Body);
  markVariableRows(U, Body);
  Function.Variables.clear();
  // The second round sees through pointers to locals that the first exposed.
  Passes Runner;
  Runner.run("sroa<modify-cfg>,sroa<modify-cfg>", Body);
  // As Clang would have done with a const local.
  for (BasicBlock *Block : ReversePostOrderTraversal(&Body)) {
    for (Instruction &I : *Block)
      if (Constant *Folded =
              isa<ICmpInst, CastInst>(I)
                  ? ConstantFoldInstruction(&I, Body.getDataLayout())
                  : nullptr)
        I.replaceAllUsesWith(Folded);
    ConstantFoldTerminator(Block);
  }
  removeUnreachableBlocks(Body);
  findLoops();
  for (Instruction &I : make_early_inc_range(instructions(Body)))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && !Loops.isLoopHeader(I.getParent()))
      loadBeforeMerge(*Load);
}

Promoted::Promoted(Flattened Alone) : Function(std::move(Alone)) {
  removeUnreachableBlocks(*Function.Body);
  findLoops();
  if (IsReducible)
    promoteScalars();
}

void Promoted::findLoops() {
  llvm::Function &Body = *Function.Body;
  Dominators.recalculate(Body);
  Loops.analyze(Dominators);
  for (Loop *Each : to_vector(Loops))
    simplifyLoop(Each, &Dominators, &Loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
  ReversePostOrderTraversal<const llvm::Function *> Order(&Body);
  IsReducible =
      !containsIrreducibleCFG<const BasicBlock *>(Order, Loops) &&
      all_of(Loops.getLoopsInPreorder(),
             std::mem_fn(&Loop::getLoopPreheader)) &&
      all_of(Loops.getLoopsInPreorder(), std::mem_fn(&Loop::getLoopLatch));
}

/// Sees through the `this` and the references of callees that were inlined.
void Promoted::splitTemporaries() {
  Passes Runner;
  std::vector<Instruction *> Pins;
  for (Instruction &I : instructions(*Function.Body))
    if (Function.Variables.contains(&I))
      Pins.push_back(pin(I, *I.getParent()->getTerminator()));
  Runner.run("sroa<preserve-cfg>,sroa<preserve-cfg>", *Function.Body);
  for (Instruction &I : make_early_inc_range(instructions(*Function.Body)))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && !Loops.isLoopHeader(I.getParent()))
      loadBeforeMerge(*Load);
  for (Instruction *Each : Pins)
    Each->eraseFromParent();
}

void Promoted::promoteScalars() {
  std::vector<AllocaInst *> Promotable;
  for (Instruction &I : Function.Body->getEntryBlock())
    if (auto *Storage = dyn_cast<AllocaInst>(&I);
        Storage && !Storage->isArrayAllocation())
      Promotable.push_back(Storage);
  for_each(make_pointee_range(Promotable), unwrap);
  erase_if(Promotable, [](const AllocaInst *Each) {
    return Each->getAllocatedType()->isAggregateType() ||
           !isAllocaPromotable(Each);
  });

  for (const Instruction &I : instructions(*Function.Body)) {
    SmallVector<const Value *> Objects;
    if (isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy())
      getUnderlyingObjects(I.getOperand(0), Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Object : Objects)
      if (isa<AllocaInst, GlobalVariable>(Object))
        Captures.emplace_back(Object, I.getParent());
  }

  Scalars = scalarUsesOf(*this, Promotable);
  for (const AllocaInst *Each : Promotable)
    Function.Variables.erase(Each);
  PromoteMemToReg(Promotable, Dominators);
}

} // namespace hone
