// The exact condition under which a block runs in an iteration of its loop.

#include "model/Modeller.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hone {

using model::Condition;

constexpr int Always = 0;

int Modeller::addCondition(Condition Made) {
  auto [Number, IsNew] = Conditions.try_emplace(Made, Result.Conditions.size());
  if (IsNew)
    Result.Conditions.push_back(std::move(Made));
  return Number->second;
}

int Modeller::negation(int Number) {
  const Condition &Of = Result.Conditions[Number];
  if (Of.Kind == Condition::NotNegative)
    return addCondition({Condition::NotNegative, -Of.Value - 1});
  return Of.Kind == Condition::Not
             ? Of.Left
             : addCondition({.Kind = Condition::Not, .Left = Number});
}

int Modeller::both(int Left, int Right) {
  int Never = negation(Always);
  if (Left == Always || Right == Never || Left == Right)
    return Right;
  if (Right == Always || Left == Never)
    return Left;
  return addCondition({Condition::And, 0, Left, Right});
}

int Modeller::either(int Left, int Right) {
  int Never = negation(Always);
  if (Left == Never || Right == Always || Left == Right)
    return Right;
  if (Right == Never || Left == Always)
    return Left;
  return addCondition({Condition::Or, 0, Left, Right});
}

int Modeller::conditionOf(const Value &Flag) {
  if (auto Cached = Flags.find(&Flag); Cached != Flags.end())
    return Cached->second;
  int Derived = deriveCondition(Flag);
  return Flags[&Flag] = Derived;
}

int Modeller::deriveCondition(const Value &Flag) {
  const Value *Inner = nullptr;
  if (const auto *Constant = dyn_cast<ConstantInt>(&Flag))
    return Constant->isOne() ? Always : negation(Always);
  if (match(&Flag, m_Not(m_Value(Inner))))
    return negation(conditionOf(*Inner));
  if (const auto *Compare = dyn_cast<ICmpInst>(&Flag))
    if (std::optional<int> Compared = comparisonOf(*Compare))
      return *Compared;
  if (const auto *Phi = dyn_cast<PHINode>(&Flag);
      Phi && !Code.Loops.isLoopHeader(Phi->getParent())) {
    int Any = negation(Always);
    for (auto [Choice, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Any = either(Any, both(guardOfEdge(*From, *Phi->getParent()),
                             conditionOf(*Choice)));
    return Any;
  }
  return negation(addCondition({Condition::Zero, numberOf(Flag, false)}));
}

std::optional<int> Modeller::comparisonOf(const ICmpInst &Compare) {
  CmpInst::Predicate Test = Compare.getPredicate();
  Polynomial Lead;
  if (Compare.getOperand(0)->getType()->isPointerTy()) {
    Lead =
        identityOf(*Compare.getOperand(0)) - identityOf(*Compare.getOperand(1));
    if (ICmpInst::isLT(Test) || ICmpInst::isLE(Test))
      Lead = -Lead;
    Lead = Lead - int64_t(CmpInst::isStrictPredicate(Test));
  } else if (SmallVector<Comparison, 2> Facts = Known.compare(Compare, true);
             !Facts.empty()) {
    Lead = convert(Facts.front().Difference);
  } else {
    return std::nullopt;
  }
  int Holds = addCondition(
      {Compare.isEquality() ? Condition::Zero : Condition::NotNegative,
       settle(Lead, loopOf(Compare))});
  return Test == CmpInst::ICMP_NE ? negation(Holds) : Holds;
}

/// That \p Chooser, by rules unknown, picks \p To from \p Targets.
int Modeller::choice(const void *Chooser, int Loop,
                     ArrayRef<BasicBlock *> Targets, const BasicBlock &To) {
  if (Targets.size() == 1)
    return Always;
  if (!Selectors.contains(Chooser))
    Selectors[Chooser] = opaque(Loop);
  Polynomial Lead = Selectors[Chooser] - (find(Targets, &To) - Targets.begin());
  if (&To == Targets.front() || &To == Targets.back())
    return addCondition(
        {Condition::NotNegative, &To == Targets.front() ? -Lead : Lead});
  return addCondition({Condition::Zero, Lead});
}

int Modeller::guardOfEdge(const BasicBlock &From, const BasicBlock &To) {
  const Loop *Left = nullptr;
  for (const Loop *Each = Code.Loops.getLoopFor(&From);
       Each && !Each->contains(&To); Each = Each->getParentLoop())
    Left = Each;
  if (Left) {
    SmallVector<BasicBlock *> Exits;
    Left->getUniqueExitBlocks(Exits);
    const BasicBlock &Before = *Left->getLoopPreheader();
    return both(guardOf(Before), choice(Left, loopOf(Before), Exits, To));
  }

  const Instruction *End = From.getTerminator();
  int Taken = Always;
  if (const auto *Branch = dyn_cast<BranchInst>(End);
      Branch && !From.getUniqueSuccessor()) {
    Taken = conditionOf(*Branch->getCondition());
    Taken = Branch->getSuccessor(0) == &To ? Taken : negation(Taken);
  } else if (const auto *Switch = dyn_cast<SwitchInst>(End);
             Switch &&
             Switch->getCondition()->getType()->getIntegerBitWidth() <= 32) {
    // The default is taken unless a case leads elsewhere.
    bool IsDefault = Switch->getDefaultDest() == &To;
    Polynomial Tested = numberOf(*Switch->getCondition(), true);
    Taken = negation(Always);
    for (const auto &Case : Switch->cases())
      if ((Case.getCaseSuccessor() == &To) != IsDefault)
        Taken = either(
            Taken,
            addCondition({Condition::Zero,
                          Tested - Case.getCaseValue()->getSExtValue()}));
    Taken = IsDefault ? negation(Taken) : Taken;
  } else {
    SmallSetVector<BasicBlock *, 4> Targets;
    for (unsigned I = 0; I < End->getNumSuccessors(); ++I)
      Targets.insert(End->getSuccessor(I));
    Taken = choice(End, loopOf(From), Targets.getArrayRef(), To);
  }
  return both(guardOf(From), Taken);
}

/// Whether every path from \p From comes to \p To within the iteration.
bool Modeller::alwaysReaches(const BasicBlock &From,
                             const BasicBlock &To) const {
  const Loop *Around = Code.Loops.getLoopFor(&To);
  SmallSetVector<const BasicBlock *, 16> Between;
  Between.insert(&From);
  for (size_t I = 0; I < Between.size(); ++I) {
    if (succ_empty(Between[I]))
      return false;
    for (const BasicBlock *Next : successors(Between[I])) {
      if (Around && (Next == Around->getHeader() || !Around->contains(Next)))
        return false;
      if (Next != &To)
        Between.insert(Next);
    }
  }
  return true;
}

int Modeller::guardOf(const BasicBlock &Block) {
  if (Block.isEntryBlock() || Code.Loops.isLoopHeader(&Block))
    return Always;
  if (auto Cached = Guards.find(&Block); Cached != Guards.end())
    return Cached->second;
  const DomTreeNode *Above = Code.Dominators.getNode(&Block)->getIDom();
  while (loopOf(*Above->getBlock()) != loopOf(Block))
    Above = Above->getIDom();
  int Guard = negation(Always);
  if (alwaysReaches(*Above->getBlock(), Block))
    Guard = guardOf(*Above->getBlock());
  else
    for (const BasicBlock *From : predecessors(&Block))
      Guard = either(Guard, guardOfEdge(*From, Block));
  return Guards[&Block] = Guard;
}

} // namespace hone
