#include "hone/analyses/Benefit.h"

#include "frontend/Passes.h"
#include "hone/analyses/NamedConstants.h"
#include "model/LibraryCalls.h"

#include "clang/Basic/OffloadArch.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone {
namespace {

// The part of -O2 that moves and removes accesses, without the unrolling and
// versioning that would make counts incomparable.
constexpr StringLiteral Pipeline =
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop(indvars),gvn,dse,loop-mssa(licm),simplifycfg,loop-simplify";

/// GCC versions a loop behind at most so many overlap tests, and Clang more.
constexpr unsigned MaxCompilerChecks = 10;

/// Without fast maths, no compiler shares a floating-point sum among lanes.
bool carriesFloats(const Loop &L) {
  return any_of(L.getHeader()->phis(), [](const PHINode &Phi) {
    return Phi.getType()->isFloatingPointTy();
  });
}

struct Cost {
  /// An access counts once for each loop around it.
  int LoopLoads = 0, LoopStores = 0;
  int Accesses = 0, VectorisableLoops = 0;
};

/// Makes the pointers in \p Qualified that are members of a struct objects of
/// their own.
void restrictMembers(const Unit &U, const Flattened &Function,
                     llvm::Function &Copy, ArrayRef<const Buffer *> Qualified) {
  IRBuilder<> Builder(&*Copy.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  std::map<const Buffer *, CallInst *> Objects;
  std::vector<Value *> Kept;
  for (Instruction &I : instructions(Copy)) {
    if (!isa<LoadInst>(I) || !I.getType()->isPointerTy())
      continue;
    int64_t Offset = 0;
    const auto *Holder = dyn_cast<Argument>(GetPointerBaseWithConstantOffset(
        I.getOperand(0), Offset, Copy.getDataLayout()));
    for (const Buffer *Each : Holder ? Qualified : ArrayRef<const Buffer *>()) {
      if (!Each->Member || Each->Holder != Function.parameterOf(*Holder) ||
          int64_t(U.ast().getFieldOffset(Each->Member) / 8) != Offset)
        continue;
      CallInst *&Object = Objects[Each];
      if (!Object) {
        Object = Builder.CreateCall(Copy.getParent()->getOrInsertFunction(
            AllocationFunction, Builder.getPtrTy()));
        Object->addRetAttr(Attribute::NoAlias);
        Kept.push_back(Object);
      }
      I.replaceAllUsesWith(Object);
    }
  }
  // Their stores must not count as dead.
  for (BasicBlock &Block : Copy)
    if (!Kept.empty() && isa<ReturnInst>(Block.getTerminator()))
      IRBuilder<>(Block.getTerminator())
          .CreateCall(
              Copy.getParent()->getOrInsertFunction(
                  "hone.pin", FunctionType::get(Builder.getVoidTy(), true)),
              Kept);
}

/// nvcc knows that no argument points to shared memory, and so would LLVM of a
/// local array.
void localiseShared(llvm::Function &Copy) {
  constexpr unsigned SharedSpace = 3, MaxBytes = 1 << 18;
  IRBuilder<> Builder(&Copy.getEntryBlock().front());
  for (GlobalVariable &Each : Copy.getParent()->globals()) {
    if (Each.getAddressSpace() != SharedSpace)
      continue;
    convertUsersOfConstantsToInstructions({&Each}, &Copy,
                                          /*RemoveDeadConstants=*/false);
    Value *Local = nullptr;
    for (User *Use : Each.users())
      if (auto *Cast = dyn_cast<AddrSpaceCastInst>(Use);
          Cast && Cast->getFunction() == &Copy) {
        Local = Local ? Local
                      : Builder.CreateAlloca(
                            ArrayType::get(Builder.getInt8Ty(), MaxBytes));
        Cast->replaceAllUsesWith(Local);
      }
  }
}

/// The loops in which nvcc leaves \p Load. Unlike LLVM it also hoists a load
/// that a test in the loop may skip.
unsigned loopsAroundOnDevice(const LoadInst &Load, const LoopInfo &Loops,
                             AAResults &Aliases) {
  const Loop *Around = Loops.getLoopFor(Load.getParent());
  auto Clobbers = [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &Other) {
      return isModSet(
          Aliases.getModRefInfo(&Other, MemoryLocation::get(&Load)));
    });
  };
  while (Around && Load.isSimple() && Around->hasLoopInvariantOperands(&Load) &&
         none_of(Around->blocks(), Clobbers))
    Around = Around->getParentLoop();
  return Around ? Around->getLoopDepth() : 0;
}

Cost costWith(const Unit &U, const Flattened &Function,
              ArrayRef<const Buffer *> Qualified) {
  ValueToValueMapTy Copies;
  ScratchFunction Copy(CloneFunction(Function.Body.get(), Copies));
  U.constants().fold(*Copy);
  for (Argument &Each : Copy->args())
    for (const Buffer *Pointer : Qualified)
      if (Pointer->Parameter &&
          Function.parameterOf(Each) == Pointer->Parameter)
        Each.addAttr(Attribute::NoAlias);
  // Compilers know these from library bodies that are not linked here.
  for (Instruction &I : instructions(*Copy))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && !isa<IntrinsicInst>(I) && onlyComputes(*Call)) {
      Call->setDoesNotAccessMemory();
      Call->setDoesNotThrow();
      Call->addFnAttr(Attribute::WillReturn);
    }
  restrictMembers(U, Function, *Copy, Qualified);
  localiseShared(*Copy);
  // A load or a store with a hint is assembly to nvcc.
  for (Instruction &I : instructions(*Copy)) {
    std::string Entry = U.side() == Side::Device ? libraryEntryOf(U, I) : "";
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Entry.starts_with("__ld") && Entry != "__ldg")
      Load->setVolatile(true);
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && Entry.starts_with("__st"))
      Store->setVolatile(true);
  }
  Passes Runner;
  Runner.run(Pipeline, *Copy);

  Cost Total;
  const LoopInfo &Loops = Runner.get<LoopAnalysis>(*Copy);
  for (const Instruction &I : instructions(*Copy)) {
    if (!isa<LoadInst, StoreInst>(I) ||
        (U.side() == Side::Device &&
         isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&I)))))
      continue;
    ++Total.Accesses;
    const auto *Load = dyn_cast<LoadInst>(&I);
    (Load ? Total.LoopLoads : Total.LoopStores) +=
        Load && U.side() == Side::Device
            ? loopsAroundOnDevice(*Load, Loops, Runner.get<AAManager>(*Copy))
            : Loops.getLoopDepth(I.getParent());
  }
  if (U.side() == Side::Host)
    for (Loop *Each : Loops.getLoopsInPreorder()) {
      if (!Each->isInnermost())
        continue;
      const LoopAccessInfo &Info =
          Runner.get<LoopAccessAnalysis>(*Copy).getInfo(*Each);
      Total.VectorisableLoops +=
          Info.canVectorizeMemory() && !carriesFloats(*Each) &&
          Info.getNumRuntimePointerChecks() <= MaxCompilerChecks;
    }
  return Total;
}

/// The array or allocation that \p Pointer points into, in unoptimised IR.
const Value *objectOf(const Value &Pointer) {
  const Value *Object = getUnderlyingObject(&Pointer);
  if (isa<AllocaInst, GlobalVariable>(Object))
    return Object;
  const auto *Load = dyn_cast<LoadInst>(Object);
  const auto *Home =
      Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  if (!Home || count_if(Home->users(), std::not_fn(IsaPred<LoadInst>)) != 1)
    return nullptr;
  const auto *Store =
      dyn_cast<StoreInst>(*find_if_not(Home->users(), IsaPred<LoadInst>));
  const auto *Call =
      Store ? dyn_cast<CallBase>(Store->getValueOperand()) : nullptr;
  return Call && allocates(*Call) ? Call : nullptr;
}

} // namespace

Benefit benefitOfRestrict(const Unit &U, const Flattened &Function,
                          ArrayRef<const Buffer *> Qualified) {
  std::vector<const Buffer *> Already;
  if (U.side() == Side::Device && U.command().RestrictsKernels)
    copy_if(Qualified, std::back_inserter(Already),
            std::mem_fn(&Buffer::Parameter));
  Cost Before = costWith(U, Function, Already),
       After = costWith(U, Function, Qualified);
  auto Gain = [](int Amount) { return std::max(Amount, 0); };
  Benefit Result{Gain(Before.LoopLoads - After.LoopLoads),
                 Gain(Before.LoopStores - After.LoopStores),
                 Gain(Before.Accesses - After.Accesses),
                 Gain(After.VectorisableLoops - Before.VectorisableLoops)};
  Result.WasVectorisable = Before.VectorisableLoops > 0;
  Result.IsVectorisable = After.VectorisableLoops > 0;
  if (U.side() == Side::Device) {
    Result.ReadOnlyPointers = count_if(Qualified, [&](const Buffer *Each) {
      return !Each->Written && !is_contained(Already, Each);
    });
    Result.NeedsReadOnlyCache =
        clang::StringToOffloadArch(
            U.ast().getTargetInfo().getTargetOpts().CPU) <
        clang::OffloadArch::SM_70;
  }
  return Result;
}

bool isInlinedOnDistinctObjects(const Unit &U, const Flattened &Function) {
  const llvm::Function &Original = *Function.Original;
  if (U.side() != Side::Host || !Original.hasLocalLinkage() ||
      Original.hasFnAttribute(Attribute::NoInline) || !Original.hasOneUse())
    return false;
  const auto *Call = dyn_cast<CallBase>(Original.user_back());
  if (!Call || Call->getCalledFunction() != &Original)
    return false;
  SmallPtrSet<const Value *, 8> Objects{nullptr};
  return all_of(Call->args(), [&](const Use &Argument) {
    return !Argument->getType()->isPointerTy() ||
           Objects.insert(objectOf(*Argument)).second;
  });
}

} // namespace hone
