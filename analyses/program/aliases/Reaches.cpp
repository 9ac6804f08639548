#include "program/aliases/Reaches.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <numeric>

using namespace llvm;

namespace hone {
namespace {

/// Where \p Step leads from \p At. None if the numbers could overflow.
std::optional<Offsets> advance(Offsets At, const GEPOperator &Step,
                               const DataLayout &Layout) {
  const Type *Outer = nullptr;
  for (auto It = gep_type_begin(Step); It != gep_type_end(Step);
       Outer = It.getIndexedType(), ++It) {
    const auto *Index = dyn_cast<ConstantInt>(It.getOperand());
    if (Index && Index->isZero())
      continue;
    if (StructType *Record = It.getStructTypeOrNull()) {
      At.First += Layout.getStructLayout(Record)->getElementOffset(
          Index->getZExtValue());
      continue;
    }
    TypeSize Bytes = It.getSequentialElementStride(Layout);
    if (Bytes.isScalable() || !isUInt<31>(Bytes) ||
        (Index && !Index->getValue().isSignedIntN(31)))
      return std::nullopt;
    int64_t Stride = Bytes.getFixedValue();
    // A subscript stays in its dimension, unless that is an open-ended [0] or
    // [1], or its address, maybe one past the end, is moved again.
    uint64_t Length =
        isa_and_nonnull<ArrayType>(Outer) ? Outer->getArrayNumElements() : 0;
    if (Index ? !Outer && At.Period : Length <= 1 || !isUInt<30>(Length))
      At.Spread.reset();
    if (Index) {
      At.First += Index->getSExtValue() * Stride;
    } else {
      At.Period = std::gcd(At.Period, Stride);
      if (At.Spread)
        *At.Spread += int64_t(Length - 1) * Stride;
    }
    if (!isInt<61>(At.First) || !isInt<61>(At.Spread.value_or(0)))
      return std::nullopt;
  }
  return At;
}

/// Whether offsets from \p Base mean the same bytes whenever they are used.
bool isFixed(const Value &Base) {
  return isa<Argument>(Base) || isIdentifiedObject(&Base);
}

} // namespace

Reaches::Reaches(Function &Original)
    : Copy(copyOf(Original)), Target(Original.getParent()->getTargetTriple()),
      Library(Target), Assumptions(*Copy),
      Basic(Copy->getDataLayout(), *Copy, Library, Assumptions),
      Results(Library), Queries(Results) {
  Results.addAAResult(Basic);
  promote(Original);
  IRBuilder<> Builder(Copy->getEntryBlock().getTerminator());
  Escaped = Builder.CreateLoad(Builder.getPtrTy(),
                               PoisonValue::get(Builder.getPtrTy()));
}

/// CloneFunction would also copy names and debug information, which takes
/// longer than all the rest.
Function *Reaches::copyOf(Function &Original) {
  Function *New =
      Function::Create(Original.getFunctionType(), Function::PrivateLinkage,
                       Original.getAddressSpace(), "", Original.getParent());
  New->setAttributes(Original.getAttributes());
  for (auto [From, To] : zip_equal(Original.args(), New->args())) {
    Copies[&From] = &To;
    Originals[&To] = &From;
  }
  for (BasicBlock &From : Original) {
    BasicBlock *To = BasicBlock::Create(New->getContext(), "", New);
    Copies[&From] = To;
    for (Instruction &I : From) {
      Instruction *Clone = I.clone();
      Clone->insertInto(To, To->end());
      Copies[&I] = Clone;
    }
  }
  for (Instruction &I : instructions(New)) {
    for (Use &Operand : I.operands())
      if (Value *Own = Copies.lookup(Operand))
        Operand = Own;
    if (auto *Phi = dyn_cast<PHINode>(&I))
      for (auto [Number, From] : enumerate(Phi->blocks()))
        Phi->setIncomingBlock(Number, cast<BasicBlock>(Copies[From]));
  }
  return New;
}

/// Once only: after `p = &x`, a second round would promote x, and lose that
/// `*p` is x.
void Reaches::promote(const Function &Original) {
  SmallVector<AllocaInst *> Scalars;
  for (const Instruction &I : Original.getEntryBlock()) {
    auto *Variable = dyn_cast<AllocaInst>(Copies[&I]);
    if (!Variable)
      continue;
    if (isAllocaPromotable(Variable)) {
      Scalars.push_back(Variable);
      Promoted.insert(&I);
    } else {
      Originals[Variable] = &I;
    }
  }
  DominatorTree Dominators(*Copy);
  PromoteMemToReg(Scalars, Dominators);
}

Reaches::Pointer Reaches::follow(const Value &Address) {
  SmallVector<const GEPOperator *> Steps;
  const Value *From = &Address;
  while (isa<GEPOperator>(From) && !Followed.contains(From)) {
    Steps.push_back(cast<GEPOperator>(From));
    From = Steps.back()->getPointerOperand();
  }
  Pointer Result = Followed.lookup_or(From, Pointer{From, Offsets()});
  for (const GEPOperator *Step : reverse(Steps)) {
    if (Result.At)
      Result.At = advance(*Result.At, *Step, Copy->getDataLayout());
    Followed.try_emplace(Step, Result);
  }
  return Result;
}

/// Like getUnderlyingObjects, but stops where an earlier search began.
const Reaches::Objects &Reaches::objectsOf(const Value &Base) {
  SmallSetVector<const Value *, 2> All;
  SmallPtrSet<const Value *, 8> Seen;
  for (SmallVector<const Value *> Pending{&Base}; !Pending.empty();) {
    const Value *Next = follow(*Pending.pop_back_val()).Base;
    if (!Seen.insert(Next).second || isa<UndefValue, ConstantPointerNull>(Next))
      continue;
    if (auto Known = Found.find(Next); Known != Found.end())
      All.insert_range(Known->second);
    else if (const auto *Phi = dyn_cast<PHINode>(Next))
      append_range(Pending, reverse(Phi->incoming_values()));
    else if (const auto *Choice = dyn_cast<SelectInst>(Next))
      append_values(Pending, Choice->getFalseValue(), Choice->getTrueValue());
    else if (const Value *Below = getUnderlyingObject(Next, 1); Below != Next)
      Pending.push_back(Below);
    else
      All.insert(!isFixed(*Next) && isEscapeSource(Next) ? Escaped : Next);
  }
  return Found[&Base] = All.takeVector();
}

SmallVector<Reach, 1> Reaches::of(const Use &Address, LocationSize Size) {
  const auto *Access = cast<Instruction>(Copies.lookup(Address.getUser()));
  auto [Base, At] = follow(*Access->getOperand(Address.getOperandNo()));
  const MDNode *Tag = isa<CallBase>(Access)
                          ? nullptr
                          : Access->getMetadata(LLVMContext::MD_tbaa);
  if (isFixed(*Base) && At && Size.hasValue() && !Size.isScalable() &&
      isUInt<60>(Size.getValue()))
    return {{Base, Tag, At, int64_t(Size.getValue())}};
  SmallVector<Reach, 1> All;
  for (const Value *Object : objectsOf(*Base))
    All.push_back({Object, Tag});
  return All;
}

const Value *Reaches::originalOf(const Value &Object) const {
  return isa<GlobalValue>(Object) ? &Object : Originals.lookup(&Object);
}

bool Reaches::mayOverlap(const Value &Object, const Value &Other) {
  return Results.alias(MemoryLocation::getBeforeOrAfter(&Object),
                       MemoryLocation::getBeforeOrAfter(&Other),
                       Queries) != AliasResult::NoAlias;
}

bool Reaches::mayOverlap(const MDNode *TypeTag, const MDNode *Other) {
  auto Tagged = [&](const MDNode *Tag) {
    AAMDNodes Tags;
    Tags.TBAA = const_cast<MDNode *>(Tag);
    return MemoryLocation::getBeforeOrAfter(Escaped, Tags);
  };
  return TypeBased.alias(Tagged(TypeTag), Tagged(Other), Queries, nullptr) !=
         AliasResult::NoAlias;
}

} // namespace hone
