// Reaching definitions and liveness for the variables that become registers.

#include "model/Promoted.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace hone {
namespace {

class ScalarFlow {
public:
  ScalarFlow(const Promoted &Function, ArrayRef<AllocaInst *> Scalars)
      : Function(Function), Scalars(Scalars) {
    DenseMap<const Value *, unsigned> Numbers;
    for (auto [Number, Each] : enumerate(Scalars))
      Numbers[Each] = Number;
    for (BasicBlock *Block :
         ReversePostOrderTraversal(Function.Function.Body.get())) {
      Order.push_back(Block);
      BlockFacts &Facts = Blocks[Block];
      Facts.Written = Facts.Live = BitVector(Scalars.size());
      for (const Instruction &I : *Block) {
        auto Known = Numbers.find(getLoadStorePointerOperand(&I));
        if (Known == Numbers.end() ||
            (isa<LoadInst>(I) && Facts.Written[Known->second]))
          continue;
        (isa<LoadInst>(I) ? Facts.Live : Facts.Written).set(Known->second);
        Facts.Accesses.emplace_back(Known->second, &I);
      }
    }
    findLiveness();
  }

  std::vector<ScalarUse> usesIn(const Loop &Around) {
    std::vector<ScalarUse> Uses(Scalars.size());
    // Written at a block's end.
    DenseMap<const BasicBlock *, BitVector> Certain;
    for (const BasicBlock *Block : Order) {
      if (!Around.contains(Block))
        continue;
      BitVector Before(Scalars.size(), Block != Around.getHeader());
      for (const BasicBlock *From : predecessors(Block))
        if (auto Known = Certain.find(From); Known != Certain.end())
          Before &= Known->second;
      for (auto [Number, I] : Blocks[Block].Accesses) {
        ScalarUse &Use = Uses[Number];
        if (isa<StoreInst>(I)) {
          ++Use.Writes;
          Use.Write = I->getDebugLoc();
        } else if (!Before[Number] && !Use.IsAlwaysRead) {
          Use.IsAlwaysRead =
              Function.Dominators.dominates(Block, Around.getLoopLatch());
          if (!std::exchange(Use.IsExposed, true) || Use.IsAlwaysRead)
            Use.Read = I->getDebugLoc();
        }
      }
      Certain[Block] = Before |= Blocks[Block].Written;
    }

    SmallVector<BasicBlock *> Exits;
    Around.getExitBlocks(Exits);
    for (auto [Number, Use] : enumerate(Uses)) {
      Use.Variable = Function.Function.Variables.lookup(Scalars[Number]);
      Use.IsAlwaysWritten = Certain[Around.getLoopLatch()][Number];
      Use.IsLiveAfter = any_of(Exits, [&](const BasicBlock *Exit) {
        return Blocks[Exit].Live[Number];
      });
      // Promotion replaces this load by the value that the loop carries.
      if (Use.Writes && Use.IsExposed)
        Use.AtHeader = IRBuilder<>(Around.getHeader(),
                                   Around.getHeader()->getFirstInsertionPt())
                           .CreateLoad(getLoadStoreType(cast<Instruction>(
                                           Scalars[Number]->user_back())),
                                       Scalars[Number]);
    }
    erase_if(Uses, [](const ScalarUse &Use) { return !Use.Writes; });
    for (PHINode &Temporary : Around.getHeader()->phis())
      Uses.push_back({.IsExposed = true, .AtHeader = &Temporary});
    return Uses;
  }

private:
  struct BlockFacts {
    BitVector Written, Live; ///< The latter on entry.
    /// Stores, and the loads that come before any.
    std::vector<std::pair<unsigned, const Instruction *>> Accesses;
  };

  void findLiveness() {
    for (bool Changed = true; std::exchange(Changed, false);)
      for (const BasicBlock *Block : reverse(Order)) {
        BitVector After(Scalars.size());
        for (const BasicBlock *Next : successors(Block))
          After |= Blocks[Next].Live;
        BlockFacts &Facts = Blocks[Block];
        Changed |= After.reset(Facts.Written).test(Facts.Live);
        Facts.Live |= After;
      }
  }

  const Promoted &Function;
  ArrayRef<AllocaInst *> Scalars;
  std::vector<const BasicBlock *> Order;
  DenseMap<const BasicBlock *, BlockFacts> Blocks;
};

} // namespace

DenseMap<const Loop *, std::vector<ScalarUse>>
scalarUsesOf(const Promoted &Function, ArrayRef<AllocaInst *> Scalars) {
  DenseMap<const Loop *, std::vector<ScalarUse>> Result;
  if (Function.Loops.empty())
    return Result;
  ScalarFlow Flow(Function, Scalars);
  for (const Loop *Each : Function.Loops.getLoopsInPreorder())
    Result[Each] = Flow.usesIn(*Each);
  return Result;
}

} // namespace hone
