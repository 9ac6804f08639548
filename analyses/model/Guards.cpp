// The exact condition under which a block runs in an iteration of its loop.

#include "model/Modeller.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hone {

using model::Condition;

constexpr int Always = 0;

/// Whether \p Block only ends the program, as a failed `assert` does.
static bool isDeadEnd(const BasicBlock &Block) {
  SmallPtrSet<const BasicBlock *, 4> Seen;
  for (const BasicBlock *At = &Block; At && Seen.insert(At).second;
       At = At->getSingleSuccessor())
    if (isa<UnreachableInst>(At->getTerminator()))
      return true;
  return false;
}

int Modeller::addCondition(Condition Made) {
  auto [Number, IsNew] = Conditions.try_emplace(
      {Made.Kind, Made.Value, Made.Left, Made.Right}, Result.Conditions.size());
  if (IsNew)
    Result.Conditions.push_back(std::move(Made));
  return Number->second;
}

int Modeller::negation(int Number) {
  const Condition &Of = Result.Conditions[Number];
  if (Of.Kind == Condition::NotNegative)
    return addCondition({.Kind = Condition::NotNegative,
                         .Value = -Of.Value - 1,
                         .Compared = Of.Compared});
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
  if (match(&Flag, m_Not(m_Value(Inner))))
    return negation(conditionOf(*Inner));
  if (const auto *Compare = dyn_cast<ICmpInst>(&Flag))
    return comparisonOf(*Compare);
  if (std::optional<int> Truth = truthOf(Flag))
    return *Truth;
  return negation(addCondition({Condition::Zero, Known.of(Flag, false)}));
}

/// When \p Flag is 1, if it is plainly 0 or 1.
std::optional<int> Modeller::truthOf(const Value &Flag, unsigned Depth) {
  constexpr unsigned MaxDepth = 12;
  auto Of = [&](const Value *Part) {
    return Part->getType()->isIntegerTy(1) ? conditionOf(*Part)
           : Depth < MaxDepth              ? truthOf(*Part, Depth + 1)
                                           : std::nullopt;
  };
  const Value *A = nullptr, *B = nullptr;
  if (match(&Flag, m_ZeroInt()) || match(&Flag, m_One()))
    return match(&Flag, m_One()) ? Always : negation(Always);
  if (match(&Flag, m_ZExt(m_Value(A))) || match(&Flag, m_Trunc(m_Value(A))) ||
      (Flag.getType()->getScalarSizeInBits() > 8 &&
       match(&Flag, m_SExt(m_Value(A))) && !A->getType()->isIntegerTy(1)) ||
      match(&Flag, m_Intrinsic<Intrinsic::expect>(m_Value(A))))
    return Of(A);
  if (bool IsAnd = match(&Flag, m_And(m_Value(A), m_Value(B)));
      IsAnd || match(&Flag, m_Or(m_Value(A), m_Value(B)))) {
    std::optional<int> Left = Of(A), Right = Left ? Of(B) : std::nullopt;
    if (!Right)
      return std::nullopt;
    return IsAnd ? both(*Left, *Right) : either(*Left, *Right);
  }

  const auto *Phi = dyn_cast<PHINode>(&Flag);
  if (!Phi || Code.Loops.isLoopHeader(Phi->getParent()))
    return std::nullopt;
  int Any = negation(Always);
  for (auto [Choice, From] : zip(Phi->incoming_values(), Phi->blocks())) {
    std::optional<int> Own = Of(Choice);
    if (!Own)
      return std::nullopt;
    Any = either(Any, both(guardOfEdge(*From, *Phi->getParent()), *Own));
  }
  return Any;
}

int Modeller::comparisonOf(const ICmpInst &Compare) {
  std::optional<int> Differs =
      Compare.isEquality() && match(Compare.getOperand(1), m_ZeroInt()) &&
              Compare.getOperand(0)->getType()->isIntegerTy()
          ? truthOf(*Compare.getOperand(0))
          : std::nullopt;
  if (!Differs) {
    auto [Lead, Left] = Known.compare(Compare);
    int Holds =
        addCondition({.Kind = Compare.isEquality() ? Condition::Zero
                                                   : Condition::NotNegative,
                      .Value = Known.settle(Lead, loopOf(Compare)),
                      .Compared = Left.isExact() ? Left : 0});
    if (!Compare.isEquality())
      return Holds;
    Differs = negation(Holds);
  }
  return Compare.getPredicate() == CmpInst::ICMP_NE ? *Differs
                                                    : negation(*Differs);
}

int Modeller::guardOfChoice(const Instruction &Merge, unsigned Number) {
  if (const auto *Phi = dyn_cast<PHINode>(&Merge))
    return guardOfEdge(*Phi->getIncomingBlock(Number), *Phi->getParent());
  int First = conditionOf(*Merge.getOperand(0));
  return both(guardOf(*Merge.getParent()),
              Number == 0 ? First : negation(First));
}

/// That \p Chooser, by rules unknown, picks \p To from \p Targets.
int Modeller::choice(const void *Chooser, int Loop,
                     ArrayRef<BasicBlock *> Targets, const BasicBlock &To) {
  if (Targets.size() == 1)
    return Always;
  if (!Selectors.contains(Chooser))
    Selectors[Chooser] = Known.opaque(Loop);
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
    bool IsFirst = Branch->getSuccessor(0) == &To;
    Taken = IsFirst ? Taken : negation(Taken);
    if (Code.IsExcerpt && isDeadEnd(*Branch->getSuccessor(IsFirst)))
      Taken = addCondition({Condition::And, 0, Taken, Always});
  } else if (const auto *Switch = dyn_cast<SwitchInst>(End);
             Switch &&
             Switch->getCondition()->getType()->getIntegerBitWidth() <= 32) {
    // The default is taken unless a case leads elsewhere.
    bool IsDefault = Switch->getDefaultDest() == &To;
    Polynomial Tested = Known.of(*Switch->getCondition(), true);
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
