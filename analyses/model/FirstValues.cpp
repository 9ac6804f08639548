// OpenMP combines a reduction's first value with each thread's part, and some
// values do not survive that. Clang's identity for a minimum or maximum is
// finite, either compiler may drop a NaN, and `&&` and `||` leave 0 or 1.

#include "hone/analyses/AccessTable.h"
#include "model/Modeller.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/KnownFPClass.h"

using namespace llvm;

namespace hone {
namespace {

/// The classes of numbers that lie wholly in \p Range.
FPClassTest classesOf(FirstValue Range) {
  return Range == FirstValue::BelowInfinity           ? fcFinite | fcNegInf
         : Range == FirstValue::AboveNegativeInfinity ? fcFinite | fcPosInf
                                                      : fcNone;
}

bool isAmong(FirstValue Range, const Value &V, const DataLayout &Layout) {
  if (const auto *Number = dyn_cast<ConstantFP>(&V))
    return hone::isAmong(Range, Number->getValue());
  if (V.getType()->isIntegerTy())
    return Range == FirstValue::Boolean &&
           computeKnownBits(&V, Layout).countMaxActiveBits() <= 1;
  return V.getType()->isFloatingPointTy() &&
         computeKnownFPClass(&V, Layout).isKnownAlways(classesOf(Range));
}

/// All that \p Variable, a scalar in memory, may hold on entry to \p Loop.
/// Empty if that is not known.
SmallVector<const Value *> storedBefore(const Unit &U, const Loop &Loop,
                                        const clang::VarDecl &Variable) {
  if (!Variable.getType()->isRealType())
    return {};
  SmallVector<const Value *> Stored;
  SmallSetVector<const BasicBlock *, 8> Blocks;
  Blocks.insert(Loop.getLoopPreheader());
  auto MayChange = [&](const Instruction &I) {
    if (!isa<StoreInst>(I))
      return I.mayWriteToMemory();
    const clang::VarDecl *Root = U.accesses().locationOf(I).Root;
    return !Root || Root->getCanonicalDecl() == &Variable ||
           !isa<AllocaInst, GlobalVariable>(
               getUnderlyingObject(I.getOperand(1)));
  };
  for (size_t Next = 0; Next < Blocks.size(); ++Next) {
    const BasicBlock &Block = *Blocks[Next];
    auto Last = find_if(reverse(Block), MayChange);
    if (Last == Block.rend()) {
      if (Block.isEntryBlock())
        return {};
      Blocks.insert_range(predecessors(&Block));
      continue;
    }
    const auto *Store = dyn_cast<StoreInst>(&*Last);
    if (!Store || !U.accesses().locationOf(*Store).Root)
      return {};
    // A store of another type may write a part, or other bits.
    const Value *Place = Store->getPointerOperand();
    Type *Whole =
        isa<GlobalVariable>(Place) ? cast<GlobalVariable>(Place)->getValueType()
        : isa<AllocaInst>(Place)   ? cast<AllocaInst>(Place)->getAllocatedType()
                                   : nullptr;
    if (Store->getValueOperand()->getType() != Whole)
      return {};
    Stored.push_back(Store->getValueOperand());
  }
  return Stored;
}

} // namespace

bool isAmong(FirstValue Range, const APFloat &Number) {
  APFloat One = APFloat::getOne(Number.getSemantics());
  switch (Range) {
  case FirstValue::Any:
    return true;
  case FirstValue::Boolean:
    return Number.isPosZero() || Number == One;
  case FirstValue::AtMostOne:
    return abs(Number) <= One;
  case FirstValue::AtLeastOne:
    return abs(Number) >= One;
  default:
    return (Number.classify() & classesOf(Range)) != fcNone;
  }
}

std::string hazardWithout(FirstValue Range, const clang::VarDecl &Variable) {
  std::string Name = "'" + Variable.getNameAsString() + "'";
  if (Range == FirstValue::Boolean)
    return Name + " may start as neither 0 nor 1, which OpenMP would not keep";
  if (Range == FirstValue::AtMostOne || Range == FirstValue::AtLeastOne)
    return "a thread's part of the product " + Name +
           " may overflow or underflow where the whole does not";
  return Name +
         " may start as an infinity or a NaN, which OpenMP may not keep; "
         "a finite constant would do";
}

bool Modeller::areAmong(FirstValue Range, ArrayRef<const Value *> First) const {
  SmallSetVector<const Value *, 8> Sources(from_range, First);
  for (size_t I = 0; I < Sources.size(); ++I) {
    const Value *Next = Sources[I];
    if (Reduced.lookup(Next) == Range)
      continue;
    if (const auto *Merge = dyn_cast<PHINode>(Next))
      Sources.insert_range(Merge->incoming_values());
    else if (!isAmong(Range, *Next, Layout))
      return false;
  }
  return !Sources.empty();
}

bool Modeller::startsWith(FirstValue Range, const clang::VarDecl &Variable,
                          const Loop &Loop) {
  if (Range == FirstValue::Any)
    return true;
  auto PhiOf = [&](const llvm::Loop &In) -> const PHINode * {
    for (const ScalarUse &Use : Code.Scalars.at(&In))
      if (const auto *Phi = dyn_cast_or_null<PHINode>(Use.AtHeader);
          Phi && Use.Variable == &Variable &&
          Phi->getParent() == In.getHeader())
        return Phi;
    return nullptr;
  };
  const PHINode *Phi = PhiOf(Loop);
  if (!Phi)
    return areAmong(Range, storedBefore(U, Loop, Variable));
  bool IsInner = !Loop.isOutermost() &&
                 Reduced.lookup(PhiOf(*Loop.getParentLoop())) == Range;
  if (!IsInner && !areAmong(Range, {Phi->getIncomingValueForBlock(
                                       Loop.getLoopPreheader())}))
    return false;
  Reduced[Phi] = Range;
  return true;
}

} // namespace hone
