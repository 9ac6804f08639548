#include "memory/Conditions.h"

#include "llvm/IR/PatternMatch.h"

#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hone {
namespace {

/// Whether \p Block only ends the program, as a failed `assert` does.
bool isDeadEnd(const BasicBlock &Block) {
  SmallPtrSet<const BasicBlock *, 4> Seen;
  for (const BasicBlock *At = &Block; At && Seen.insert(At).second;
       At = At->getSingleSuccessor())
    if (isa<UnreachableInst>(At->getTerminator()))
      return true;
  return false;
}

} // namespace

const Facts &Conditions::at(const BasicBlock &Block) {
  if (auto Cached = AtBlock.find(&Block); Cached != AtBlock.end())
    return Cached->second;
  Facts Result;
  if (const BasicBlock *From = Block.getSinglePredecessor())
    Result = onEdge(*From, Block);
  else if (const DomTreeNode *Parent = Dominators.getNode(&Block)->getIDom())
    Result = at(*Parent->getBlock());

  for (const PHINode &Phi : Block.phis())
    if (std::optional<AtomId> Id = Known.counterOf(Phi);
        Id && Known[*Id].Direction) {
      Polynomial Now = Polynomial::term({*Id});
      add({(Now - Known[*Id].Operands[0]) * Known[*Id].Direction, false, Now},
          std::nullopt, Result);
    }
  return AtBlock[&Block] = std::move(Result);
}

Facts Conditions::onEdge(const BasicBlock &From, const BasicBlock &To) {
  Facts Result = at(From);
  const auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return Result;
  bool Outcome = Branch->getSuccessor(0) == &To;
  // An assertion is gone when the program is rebuilt with NDEBUG.
  if (!isDeadEnd(*Branch->getSuccessor(Outcome)))
    assume(*Branch->getCondition(), Outcome, Result);
  return Result;
}

Facts Conditions::forChoice(const Instruction &Merge, unsigned Number) {
  if (const auto *Phi = dyn_cast<PHINode>(&Merge))
    return onEdge(*Phi->getIncomingBlock(Number), *Phi->getParent());
  Facts Result = at(*Merge.getParent());
  assume(*Merge.getOperand(0), Number == 0, Result);
  return Result;
}

/// \p Outcome says whether \p Condition is nonzero.
void Conditions::assume(const Value &Condition, bool Outcome, Facts &Into) {
  const Value *A = nullptr, *B = nullptr;
  bool IsBit = Condition.getType()->isIntegerTy(1);
  if (const auto *Compare = dyn_cast<ICmpInst>(&Condition)) {
    A = Compare->getOperand(0);
    if (Compare->isEquality() && A->getType()->isIntegerTy() &&
        match(Compare->getOperand(1), m_Zero()))
      assume(*A, Outcome == (Compare->getPredicate() == CmpInst::ICMP_NE),
             Into);
    for (const Comparison &Holds : Known.compare(*Compare, Outcome))
      add(Holds, std::nullopt, Into);
  } else if (const auto *Phi = dyn_cast<PHINode>(&Condition)) {
    assumePhi(*Phi, Outcome, Into);
  } else if (IsBit && match(&Condition, m_Not(m_Value(A)))) {
    assume(*A, !Outcome, Into);
  } else if (match(&Condition, m_ZExtOrSExt(m_Value(A))) ||
             match(&Condition, m_Intrinsic<Intrinsic::expect>(m_Value(A))) ||
             (match(&Condition, m_Trunc(m_ZExt(m_Value(A)))) &&
              A->getType()->isIntegerTy(1)) ||
             (Outcome && match(&Condition, m_Trunc(m_Value(A))))) {
    assume(*A, Outcome, Into);
  } else if (Outcome ? match(&Condition, m_And(m_Value(A), m_Value(B)))
                     : match(&Condition, m_Or(m_Value(A), m_Value(B)))) {
    assume(*A, Outcome, Into);
    assume(*B, Outcome, Into);
  }
}

/// `a && b` as a value: only one edge can have given this outcome.
void Conditions::assumePhi(const PHINode &Phi, bool Outcome, Facts &Into) {
  std::optional<unsigned> Only;
  for (auto [Number, Choice] : enumerate(Phi.incoming_values())) {
    if (Dominators.dominates(Phi.getParent(), Phi.getIncomingBlock(Number)))
      return;
    if (auto *Fixed = dyn_cast<ConstantInt>(Choice);
        Fixed && Fixed->isZero() == Outcome)
      continue;
    if (std::exchange(Only, Number))
      return;
  }
  if (!Only)
    return;
  Into.merge(forChoice(Phi, *Only));
  assume(*Phi.getIncomingValue(*Only), Outcome, Into);
}

void Conditions::add(const Comparison &Holds, std::optional<AtomId> Through,
                     Facts &Into) {
  Polynomial Whole = Known.varying(Holds.Difference);
  if (Whole == 0 || !Whole.isExact())
    return;
  addAbout(Whole, Holds, Through, Into);

  // With variables on both sides, bound the innermost counter by the rest, or
  // else the left side by the right.
  AtomId Top = *max_element(Whole.atoms(), [&](AtomId A, AtomId B) {
    return Known[A].Rank < Known[B].Rank;
  });
  Polynomial Part = Known.varying(Holds.Left);
  if (Known[Top].Kind == Atom::Counter)
    Part = Whole.where([&](const Monomial &M) { return is_contained(M, Top); });
  if (Part != 0 && Part != Whole && Part != -Whole)
    addAbout(Part, Holds, Through, Into);
}

void Conditions::addAbout(const Polynomial &Part, const Comparison &Holds,
                          std::optional<AtomId> Through, Facts &Into) {
  std::vector<AtomId> Varying = Part.atoms();
  erase_if(Varying, [&](AtomId Id) { return Known[Id].Rank == 0; });
  Fact Made{.NotEqual = Holds.NotEqual, .Through = Through};
  Polynomial Subject = Polynomial::term({Varying.front()});
  if (std::optional<Polynomial> Factor =
          Holds.Difference.factorOf(Varying.front());
      Factor && Varying.size() == 1) {
    Made.Subject = Varying.front();
    Made.Factor = *Factor;
  } else {
    int64_t Common = 0;
    for (const auto &[Atoms, Coefficient] : Part.terms())
      Common = std::gcd(Common, Coefficient);
    const auto &[Lead, Coefficient] = *Part.terms().rbegin();
    Common = Coefficient < 0 ? -Common : Common;
    Subject = 0;
    for (const auto &[Atoms, Each] : Part.terms())
      Subject = Subject + Polynomial::term(Atoms, Each / Common);
    Made.Subject = Known.sum(Subject);
    Made.Factor = Holds.Difference.coefficientOf(Lead) / (Coefficient / Common);
  }
  Made.Rest = Holds.Difference - Made.Factor * Subject;
  if (Made.Factor == 0 || Known.varying(Made.Factor) != 0 ||
      Known.mentions(Made.Rest,
                     [&](AtomId Id) { return is_contained(Varying, Id); }))
    return;
  Into.insert(&*All.insert(Made).first);

  // `i + 1 < n` in unsigned arithmetic also bounds i, unless it wraps. A named
  // result of arithmetic is used as it is, so there this would only add noise.
  const Atom &Bounded = Known[Made.Subject];
  if (!Through && Bounded.Kind == Atom::Wrapped &&
      (Bounded.Name.empty() || Bounded.Operands[0].asAtom())) {
    const Polynomial &Inner = Bounded.Operands[0];
    add({Made.Factor * Inner + Made.Rest, Made.NotEqual, Inner}, Made.Subject,
        Into);
  }
}

} // namespace hone
