#include "hone/analyses/Flattened.h"

#include "frontend/Passes.h"
#include "hone/analyses/AccessTable.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral Scratch = "hone.scratch";
constexpr unsigned MaxInstructions = 20'000;
/// Without this, each function of a long chain would copy all those below it.
constexpr unsigned MaxDepth = 32;

struct PendingCall {
  WeakTrackingVH Call;
  SmallVector<const Function *, 4> Callers;
};

std::string sourceName(const Unit &U, const Function &Code) {
  if (const auto *Source = dyn_cast_or_null<clang::NamedDecl>(U.declOf(Code)))
    return Source->getNameAsString();
  return demangle(Code.getName());
}

/// The function that \p Pointer is, if it comes through variables that are set
/// once, as a parameter of an inlined callee is.
Function *functionIn(Value *Pointer) {
  for (unsigned Depth = 0; Depth < MaxDepth && isa<LoadInst>(Pointer);
       ++Depth) {
    auto *Home =
        dyn_cast<AllocaInst>(cast<LoadInst>(Pointer)->getPointerOperand());
    if (!Home || count_if(Home->users(), std::not_fn(IsaPred<LoadInst>)) != 1)
      return nullptr;
    auto *Store =
        dyn_cast<StoreInst>(*find_if_not(Home->users(), IsaPred<LoadInst>));
    if (!Store || Store->getPointerOperand() != Home)
      return nullptr;
    Pointer = Store->getValueOperand();
  }
  return dyn_cast<Function>(Pointer);
}

} // namespace

std::optional<Decline>
inlineCallees(const Unit &U, Flattened &Result,
              function_ref<bool(const Function &)> Wanted) {
  std::deque<PendingCall> Pending;
  for (Instruction &I : instructions(*Result.Body))
    if (isa<CallBase>(I))
      Pending.push_back({&I, {Result.Original}});

  size_t Size = Result.Body->getInstructionCount();
  for (; !Pending.empty(); Pending.pop_front()) {
    auto *Call = dyn_cast_or_null<CallBase>(Pending.front().Call);
    if (Function *Known = Call ? functionIn(Call->getCalledOperand()) : nullptr)
      Call->setCalledOperand(Known);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
        Callee->isVarArg() || !Wanted(*Callee))
      continue;
    SmallVector<const Function *, 4> Callers = Pending.front().Callers;
    if (is_contained(Callers, Callee))
      return Decline{Reason::TooComplex, U.placeOf(*Call),
                     "'" + calleeName(U, *Call) + "' is recursive"};
    Size += Callee->getInstructionCount();
    if (Size > MaxInstructions || Callers.size() > MaxDepth)
      return Decline{Reason::TooComplex, U.placeOf(*Call),
                     "with its callees it is too large or too deep to analyse"};

    InlineFunctionInfo Info;
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                        /*InsertLifetime=*/false)
             .isSuccess())
      continue;
    Callers.push_back(Callee);
    for (CallBase *Inner : Info.InlinedCallSites)
      Pending.push_back({Inner, Callers});
    const auto *Source =
        dyn_cast_or_null<clang::FunctionDecl>(U.declOf(*Callee));
    Source = Source ? Source->getDefinition() : nullptr;
    if (Source && !is_contained(Result.Callees, Source))
      Result.Callees.push_back(Source);
  }
  return std::nullopt;
}

bool isInScratch(const User &Use) {
  const auto *I = dyn_cast<Instruction>(&Use);
  return I && I->getFunction()->hasFnAttribute(Scratch);
}

Flattened Flattened::copyOf(const Unit &U, const clang::FunctionDecl &Source,
                            Function &Original) {
  ValueToValueMapTy Copies;
  Flattened Result;
  Result.Source = &Source;
  Result.Original = &Original;
  Result.Body = ScratchFunction(CloneFunction(&Original, Copies));
  Result.Body->removeFnAttr(Attribute::OptimizeNone);
  Result.Body->addFnAttr(Scratch);
  for (const Argument &Each : Original.args()) {
    const clang::VarDecl *Variable = U.accesses().variableOf(Each);
    Result.Arguments.push_back(
        {Variable, Variable && Variable->getType()->isRecordType()});
  }
  for (const Instruction &I : instructions(Original))
    if (const clang::VarDecl *Variable =
            isa<AllocaInst>(I) ? U.accesses().variableOf(I) : nullptr)
      Result.Variables[Copies.lookup(&I)] = Variable->getCanonicalDecl();
  return Result;
}

const clang::ParmVarDecl *
Flattened::parameterOf(const Argument &Argument) const {
  return dyn_cast_or_null<clang::ParmVarDecl>(
      Arguments[Argument.getArgNo()].Variable);
}

std::string libraryEntryOf(const Unit &U, const Instruction &Inlined) {
  // A place is that of the innermost frame which is the user's.
  Place InUserCode = U.placeOf(Inlined);
  const DILocation *Entry = nullptr;
  for (const DILocation *At = Inlined.getDebugLoc();
       At && At->getInlinedAt() && U.placeOf(At->getInlinedAt()) == InUserCode;
       At = At->getInlinedAt())
    Entry = At;
  if (!Entry)
    return "";
  const DISubprogram *Frame = Entry->getScope()->getSubprogram();
  // Its own name would spell out the template arguments.
  const Function *Code =
      Inlined.getModule()->getFunction(Frame->getLinkageName());
  return Code ? sourceName(U, *Code) : Frame->getName().str();
}

std::string calleeName(const Unit &U, const CallBase &Call) {
  if (std::string Entry = libraryEntryOf(U, Call); !Entry.empty())
    return Entry;
  if (Call.isInlineAsm())
    return "asm";
  if (Call.getIntrinsicID() == Intrinsic::trap)
    return "__builtin_trap";
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (const auto *Load = dyn_cast<LoadInst>(Call.getCalledOperand());
      Load && U.accesses().locationOf(*Load).Root)
    return U.accesses().locationOf(*Load).name();
  return Callee ? sourceName(U, *Callee) : "a function pointer";
}

} // namespace hone
