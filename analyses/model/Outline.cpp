#include "model/Outline.h"

#include "hone/analyses/Anchors.h"
#include "hone/analyses/Constructs.h"
#include "model/LibraryCalls.h"

#include "clang/AST/ASTLambda.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace hone {
namespace {

using Variables = SmallSetVector<const clang::VarDecl *, 8>;

class Outliner {
public:
  Outliner(const Unit &U, const Usage &Uses, const clang::Stmt &Part,
           Flattened &Copy)
      : U(U), Uses(Uses), Part(Part), Copy(Copy), Old(*Copy.Body) {
    for (Instruction &I : instructions(Old)) {
      for (DbgVariableRecord &Each : filterDbgVars(I.getDbgRecordRange()))
        Records.try_emplace(Anchors::numberOf(Each), &Each);
      if (const clang::VarDecl *Named = Copy.Variables.lookup(&I))
        Homes[Named] = cast<AllocaInst>(&I);
    }
    Records.erase(-1);
  }

  std::optional<Decline> run() {
    Place Where = U.placeOf(Part.getBeginLoc());
    if (contains(Part, IsaPred<clang::CXXTryStmt>))
      return Decline{Reason::UnsupportedRegion, Where, "it catches exceptions"};
    if (!recordOf(Part, Anchors::Start) || !recordOf(Part, Anchors::End))
      return Decline{Reason::UnsupportedRegion, Where,
                     "it is never reached, or never ends"};
    forgetOtherThreads(Part, {});
    // Clang lays blocks out in the order of the source.
    BasicBlock *First = splitAt(Anchors::Start), *Next = splitAt(Anchors::End);
    for (BasicBlock *At = First; At && At != Next; At = At->getNextNode())
      if (!At->isLandingPad())
        Blocks.insert(At);
    for (BasicBlock *Each : Blocks) {
      if (auto *Invoke = dyn_cast<InvokeInst>(Each->getTerminator()))
        changeToCall(Invoke);
      if (Each != First && any_of(predecessors(Each), [&](BasicBlock *From) {
            return !Blocks.contains(From) && !From->isLandingPad();
          }))
        return Decline{Reason::UnsupportedRegion, Where,
                       "a jump leads into it"};
    }
    forgetAfterWaiting();
    findInputs();
    move();
    return std::nullopt;
  }

private:
  DbgVariableRecord *recordOf(const clang::Stmt &S, Anchors::Part Which) const {
    return Records.lookup(U.anchors().numberOf(S, Which));
  }

  /// The block that starts with the record.
  BasicBlock *splitAt(Anchors::Part Which) const {
    DbgVariableRecord *Record = recordOf(Part, Which);
    Instruction *Next = Record->getMarker()->MarkedInstr;
    BasicBlock::iterator At = Next->getIterator();
    At.setHeadBit(Which == Anchors::Start);
    return Next->getParent()->splitBasicBlock(At);
  }

  /// Another thread may assign a shared variable while this one waits for it.
  void forgetAfterWaiting() const {
    for (BasicBlock *Each : Blocks)
      for (Instruction &I : make_early_inc_range(*Each))
        if (!I.isTerminator() && (I.isAtomic() || I.isVolatile() ||
                                  (isa<CallInst>(I) && !isa<IntrinsicInst>(I) &&
                                   !onlyComputes(cast<CallBase>(I)))))
          forget(EverShared, *I.getNextNode());
  }

  void forget(const Variables &All, DbgVariableRecord *At) const {
    if (At)
      forget(All, *At->getMarker()->MarkedInstr);
  }

  void forget(const Variables &All, Instruction &At) const {
    for (const clang::VarDecl *Each : All) {
      AllocaInst *Home = Homes.lookup(Each);
      if (!Home || !Home->getAllocatedType()->isIntOrPtrTy())
        continue;
      BasicBlock::iterator Before = At.getIterator();
      Before.setHeadBit(true);
      IRBuilder<> Builder(At.getParent(), Before);
      Builder.CreateStore(
          Builder.CreateFreeze(PoisonValue::get(Home->getAllocatedType())),
          Home);
    }
  }

  /// The IR is that of one thread that runs everything. A real one skips parts,
  /// has copies of its own, and sees what others assign. So at the borders of a
  /// directive, and of each iteration that it shares out, the variables
  /// concerned get unknown values. \p Shared are those that others may assign.
  void forgetOtherThreads(const clang::Stmt &S, Variables Shared) {
    std::optional<Construct> Directive = constructOf(S);
    if (Directive) {
      Variables Assigned, Private, Counters;
      const clang::Stmt *Innermost = nullptr;
      unsigned Unbound = Directive->Loops;
      forEachIn(S, [&](const clang::Stmt &Inner) {
        if (Unbound && isLoop(Inner)) {
          --Unbound;
          Innermost = &Inner;
          if (const auto *For = dyn_cast<clang::ForStmt>(&Inner))
            Counters.insert(startOf(*For).first);
        }
        if (const clang::VarDecl *Named = variableNamedBy(&Inner);
            Named && Uses.changesIn(*Named, S) && !Uses.isDeclaredIn(*Named, S))
          Assigned.insert(Named);
      });
      Variables Unset;
      for (const Operand &Each : Directive->Operands)
        if (Each.IsWhole && Each.Role == Operand::Private)
          Unset.insert(Each.Variable);
        else if (Each.IsWhole && Each.Role == Operand::FirstPrivate)
          Private.insert(Each.Variable);
      Private.insert_range(Unset);
      bool IsInOrder =
          Directive->Loops && Directive->Schedule == Construct::Sequential;
      if (&S != &Part && !IsInOrder)
        for (Anchors::Part Border : {Anchors::Start, Anchors::End})
          forget(Shared, recordOf(S, Border));
      if (&S != &Part) {
        forget(Unset, recordOf(S, Anchors::Start));
        forget(IsInOrder ? Unset : Assigned, recordOf(S, Anchors::End));
      }
      Assigned.set_subtract(Counters);
      if (Innermost && !IsInOrder)
        forget(Assigned, recordOf(*Innermost, Anchors::Body));
      Shared.set_subtract(Private);
      for (const clang::VarDecl *Each : Assigned)
        if (!Private.contains(Each) && !Uses.isOnlyCounter(*Each) &&
            Directive->Kind <= Construct::HostParallel)
          Shared.insert(Each);
      EverShared.insert_range(Shared);
    }
    if (!isa<clang::LambdaExpr>(S))
      for (const clang::Stmt *Child : childrenOf(S))
        forgetOtherThreads(*Child, Shared);
  }

  bool isThis(const Value &Storage) const {
    return isa_and_present<clang::ImplicitParamDecl>(
        Copy.Variables.lookup(&Storage));
  }

  /// Clang loads `this` once, and for a lambda what it has captured of that.
  bool canRepeat(const Instruction &I) const {
    if (const auto *Step = dyn_cast<GetElementPtrInst>(&I))
      return Step->hasAllConstantIndices();
    if (!isa<LoadInst>(I) || !I.getType()->isPointerTy())
      return false;
    const Value *From = I.getOperand(0)->stripInBoundsConstantOffsets();
    return isThis(*From) ||
           (clang::isLambdaCallOperator(Copy.Source) && isa<LoadInst>(From) &&
            isThis(*cast<LoadInst>(From)->getPointerOperand()));
  }

  void need(Value &V) {
    auto *I = dyn_cast<Instruction>(&V);
    if (!(I ? !Blocks.contains(I->getParent()) : isa<Argument>(V)) ||
        !Needed.insert(&V).second)
      return;
    if (I && canRepeat(*I)) {
      for (Value *Operand : I->operand_values())
        need(*Operand);
      Repeated.push_back(I);
      return;
    }
    const clang::VarDecl *Named = Copy.Variables.lookup(&V);
    auto *Storage = dyn_cast<AllocaInst>(&V);
    if (!Storage)
      return Inputs.push_back({&V, incomingAs(V)});
    bool IsOwn =
        Named ? Uses.isDeclaredIn(*Named, Part)
              : all_of(Storage->users(), [&](User *By) {
                  return Blocks.contains(cast<Instruction>(By)->getParent());
                });
    bool IsValue = Storage->isStaticAlloca() &&
                   Storage->getAllocatedType()->isSingleValueType() &&
                   (isAllocaPromotable(Storage) ||
                    (Named && Named->getType()->isScalarType() &&
                     !Uses.isExposed(*Named)));
    if (IsOwn || IsValue)
      Locals.push_back(Storage);
    if (!IsOwn)
      Inputs.push_back({&V, {Named, !IsValue}, IsValue});
  }

  /// An argument that is a variable's storage.
  Flattened::Incoming incomingAs(const Value &V) const {
    const auto *Given = dyn_cast<Argument>(&V);
    if (!Given)
      return {};
    Flattened::Incoming Found = Copy.Arguments[Given->getArgNo()];
    if (Given->hasStructRetAttr())
      forEachIn(Part, [&](const clang::Stmt &S) {
        if (const clang::VarDecl *Named = variableNamedBy(&S);
            Named && Named->isNRVOVariable() &&
            !Uses.isDeclaredIn(*Named, Part))
          Found = {Named, true};
      });
    return Found.IsAddress ? Found : Flattened::Incoming();
  }

  void findInputs() {
    for (BasicBlock *Each : Blocks)
      for (Instruction &I : *Each)
        if (!isa<ReturnInst>(I))
          for (Value *Operand : I.operand_values())
            need(*Operand);
  }

  void move() {
    LLVMContext &Context = Old.getContext();
    SmallVector<Type *> Types;
    for (const Input &Each : Inputs)
      Types.push_back(Each.IsStored
                          ? cast<AllocaInst>(Each.Outside)->getAllocatedType()
                          : Each.Outside->getType());
    ScratchFunction New(Function::Create(
        FunctionType::get(Type::getVoidTy(Context), Types, false),
        Function::InternalLinkage, "excerpt", Old.getParent()));
    New->addFnAttrs(AttrBuilder(Context, Old.getAttributes().getFnAttrs()));
    New->setSubprogram(Old.getSubprogram());
    Old.setSubprogram(nullptr);
    BasicBlock *Entry = BasicBlock::Create(Context, "", New.get()),
               *Exit = BasicBlock::Create(Context, "", New.get());
    ReturnInst::Create(Context, Exit);
    Instruction *Start = BranchInst::Create(Blocks.front(), Entry);

    for (AllocaInst *Each : Locals) {
      Each->moveBefore(Start->getIterator());
      // These name the values that promotion makes.
      for (DbgVariableRecord *Declare : findDVRDeclares(Each))
        if (!Blocks.contains(Declare->getParent())) {
          Declare->removeFromParent();
          Entry->insertDbgRecordBefore(Declare, Start->getIterator());
        }
    }
    Copy.Arguments.clear();
    for (auto [Each, Given] : zip(Inputs, New->args())) {
      Copy.Arguments.push_back(Each.As);
      if (Each.IsStored)
        IRBuilder<>(Start).CreateStore(&Given, Each.Outside);
      else
        Each.Outside->replaceAllUsesWith(&Given);
    }
    for (Instruction *Each : Repeated)
      Each->moveBefore(Start->getIterator());
    for (BasicBlock *Each : Blocks) {
      New->splice(Exit->getIterator(), &Old, Each->getIterator());
      Instruction *End = Each->getTerminator();
      if (isa<ReturnInst, ResumeInst>(End)) {
        BranchInst::Create(Exit, End->getIterator());
        End->eraseFromParent();
        continue;
      }
      for (unsigned I = 0; I < End->getNumSuccessors(); ++I)
        if (!Blocks.contains(End->getSuccessor(I)))
          End->setSuccessor(I, Exit);
    }
    Old.dropAllReferences();
    Copy.Body = std::move(New);
  }

  struct Input {
    Value *Outside;
    Flattened::Incoming As;
    bool IsStored = false; ///< Outside is the alloca that gets the argument.
  };

  const Unit &U;
  const Usage &Uses;
  const clang::Stmt &Part;
  Flattened &Copy;
  Function &Old;
  DenseMap<int, DbgVariableRecord *> Records;
  DenseMap<const clang::VarDecl *, AllocaInst *> Homes;
  SetVector<BasicBlock *> Blocks;
  Variables EverShared;
  DenseSet<const Value *> Needed;
  std::vector<Input> Inputs;
  std::vector<AllocaInst *> Locals;
  std::vector<Instruction *> Repeated;
};

} // namespace

std::optional<Decline> outline(const Unit &U, const Usage &Uses,
                               const clang::Stmt &Part, Flattened &Copy) {
  return Outliner(U, Uses, Part, Copy).run();
}

} // namespace hone
