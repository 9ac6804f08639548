// The half of Values that reads instructions.

#include "memory/Values.h"

#include "hone/analyses/NamedConstants.h"
#include "model/CallEffects.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hone {
namespace {

/// Counters outrank all that their loop does not change, and outer counters.
constexpr unsigned RankPerLoop = 1000;

std::optional<bool> isSigned(const DIType *Type) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type)) {
    if (Derived->getTag() == dwarf::DW_TAG_pointer_type)
      return true;
    Type = Derived->getBaseType();
  }
  const auto *Basic = dyn_cast_or_null<DIBasicType>(Type);
  if (!Basic)
    return std::nullopt;
  return Basic->getSignedness() == DIBasicType::Signedness::Signed;
}

/// The limits of CUDA's launch geometry.
hone_range possibleValuesOf(StringRef Geometry) {
  hone_int Size =
      Geometry.starts_with("threadIdx") || Geometry.starts_with("blockDim")
          ? 1024
      : Geometry.ends_with("x") ? INT32_MAX
                                : UINT16_MAX;
  return Geometry.contains("Idx") ? hone_span(0, Size - 1) : hone_span(1, Size);
}

bool mayWrap(const Value &V) {
  const auto *Arithmetic = dyn_cast<OverflowingBinaryOperator>(&V);
  return isa<Instruction>(V) && V.getType()->isIntegerTy() &&
         (isa<TruncInst>(V) || (Arithmetic && !Arithmetic->hasNoSignedWrap()));
}

/// \p Pointer and all that it is merged or stepped from.
SmallSetVector<const Value *, 8> webOf(const Value &Pointer) {
  SmallSetVector<const Value *, 8> Web;
  Web.insert(&Pointer);
  for (size_t I = 0; I < Web.size(); ++I)
    if (isa<PHINode, SelectInst, GEPOperator, AddrSpaceCastOperator>(Web[I]))
      for (const Value *Operand : cast<User>(Web[I])->operands())
        if (Operand->getType()->isPointerTy())
          Web.insert(Operand);
  return Web;
}

unsigned widthOf(const Value &V) { return V.getType()->getIntegerBitWidth(); }

} // namespace

Values::Values(const Unit &U, const Flattened &Function, Provenance &Pointers,
               const DominatorTree &Dominators, const LoopInfo &Loops,
               RangePool &Pool)
    : U(U), Function(Function), Pointers(Pointers), Dominators(Dominators),
      Loops(Loops), Pool(Pool) {
  for (const Instruction &I : instructions(*Function.Body))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (std::optional<bool> Signed =
              isSigned(Record.getVariable()->getType());
          Signed && Record.isDbgValue() && !Record.isKillLocation() &&
          Record.getExpression()->getNumElements() == 0)
        Variables.try_emplace(
            Record.getValue(),
            Variable{Record.getVariable()->isArtificial() // Such as `this`.
                         ? ""
                         : Record.getVariable()->getName().str(),
                     *Signed});
}

Polynomial Values::of(const Value &V, bool Signed) {
  if (!V.getType()->isIntegerTy())
    return meaningOf(V).Value;
  IntegerType Type{widthOf(V), Signed};
  if (isWrappingTemporary(V))
    return wrap(modular(V), Type);
  const Meaning &Known = meaningOf(V);
  if ((Signed ? Known.AsSigned : Known.AsUnsigned) ||
      (!Signed && Known.AsSigned && alwaysOf(Known.Value).lo_ >= 0))
    return Known.Value;
  return wrap(Known.Value, Type);
}

std::optional<AtomId> Values::counterOf(const PHINode &Phi) {
  if (!Phi.getType()->isIntOrPtrTy())
    return std::nullopt;
  std::optional<AtomId> Id = meaningOf(Phi).Value.asAtom();
  if (Id && Atoms[*Id].Kind == Atom::Counter && Atoms[*Id].Source == &Phi)
    return Id;
  return std::nullopt;
}

const Values::Meaning &Values::meaningOf(const Value &V) {
  if (auto Known = Meanings.find(&V); Known != Meanings.end())
    return Known->second;
  Meaning Derived = derive(V);
  if (!Derived.Value.isExact())
    Derived = unknown(V);
  if (std::optional<AtomId> Id = Derived.Value.asAtom();
      Id && Atoms[*Id].Name.empty() && Variables.contains(&V))
    Atoms[*Id].Name = Variables.at(&V).Name;
  if (Variables.contains(&V))
    Names.try_emplace(Derived.Value, Variables.at(&V).Name);
  return Meanings[&V] = std::move(Derived);
}

// Converting once at the end of a wrapping expression gives the same bits as
// converting after each step. Variables stay whole, as conditions test those.
bool Values::isWrappingTemporary(const Value &V) const {
  return mayWrap(V) && !Variables.contains(&V) && V.getNumUses() <= 1;
}

Polynomial Values::modular(const Value &V) {
  return isWrappingTemporary(V) ? modularResultOf(cast<Instruction>(V))
                                : meaningOf(V).Value;
}

Polynomial Values::modularResultOf(const Instruction &I) {
  Polynomial Left = modular(*I.getOperand(0));
  switch (I.getOpcode()) {
  case Instruction::Add:
    return Left + modular(*I.getOperand(1));
  case Instruction::Sub:
    return Left - modular(*I.getOperand(1));
  case Instruction::Mul:
    return Left * modular(*I.getOperand(1));
  case Instruction::Shl:
    return Left * operation(Range::Power, of(*I.getOperand(1), false));
  default:
    return Left; // Truncation.
  }
}

/// Either reading is sound. The one that the source uses needs no conversions.
bool Values::prefersSigned(const Instruction &I) const {
  if (auto Known = Variables.find(&I); Known != Variables.end())
    return Known->second.Signed;
  if (!I.getType()->isIntegerTy())
    return true;
  return !mayWrap(I) && widthOf(I) > 1 &&
         none_of(I.users(), [](const User *Use) {
           const auto *Compare = dyn_cast<ICmpInst>(Use);
           return isa<ZExtInst>(Use) || (Compare && Compare->isUnsigned());
         });
}

Values::Meaning Values::derive(const Value &V) {
  if (V.getType()->isPointerTy())
    return {deriveOffset(V), true};
  if (!V.getType()->isIntegerTy() || widthOf(V) > 64)
    return unknown(V);
  if (const auto *Number = dyn_cast<ConstantInt>(&V))
    return {Number->getSExtValue(), true};
  if (const auto *Incoming = dyn_cast<Argument>(&V)) {
    const clang::ParmVarDecl *Parameter = Function.parameterOf(U, *Incoming);
    if (!Parameter ||
        !Parameter->getType()->isIntegralOrUnscopedEnumerationType() ||
        Parameter->getType().isVolatileQualified() ||
        U.ast().getIntWidth(Parameter->getType()) != widthOf(V))
      return unknown(V);
    return given({Input::Value, Parameter->getNameAsString()},
                 Parameter->getType());
  }
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return unknown(V);
  if (mayWrap(V)) {
    bool Signed = prefersSigned(*I);
    return {wrap(modularResultOf(*I), {widthOf(V), Signed}), Signed, !Signed};
  }
  if (isa<SExtInst>(I))
    return {of(*I->getOperand(0), true), true};
  if (isa<ZExtInst>(I))
    return {of(*I->getOperand(0), false), true, true};
  if (const auto *Arithmetic = dyn_cast<BinaryOperator>(I))
    return deriveArithmetic(*Arithmetic);
  if (const auto *Call = dyn_cast<CallBase>(I))
    return deriveCall(*Call);
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return deriveLoad(*Load);
  if (isa<PHINode, SelectInst>(I))
    return deriveMerge(*I);
  if (isa<PtrToIntInst>(I) && isa<Argument>(I->getOperand(0)) &&
      widthOf(V) == 64)
    if (Origin *Base = Pointers.originsOf(*I->getOperand(0)).front();
        Base->Kind == Origin::Pointer)
      return {addressOf(*Base)};
  return unknown(V);
}

Values::Meaning Values::deriveArithmetic(const BinaryOperator &I) {
  const Value &Left = *I.getOperand(0), &Right = *I.getOperand(1);
  auto Apply = [&](Range::Operation Op, bool Signed) -> Meaning {
    return {operation(Op, {of(Left, Signed), of(Right, Signed)}), Signed,
            !Signed};
  };
  switch (I.getOpcode()) {
  case Instruction::Add:
    return {of(Left, true) + of(Right, true), true};
  case Instruction::Sub:
    return {of(Left, true) - of(Right, true), true};
  case Instruction::Mul:
    return {of(Left, true) * of(Right, true), true};
  case Instruction::SDiv:
  case Instruction::UDiv:
    return Apply(Range::Div, I.getOpcode() == Instruction::SDiv);
  case Instruction::SRem:
  case Instruction::URem:
    return Apply(Range::Rem, I.getOpcode() == Instruction::SRem);
  case Instruction::AShr:
  case Instruction::LShr:
    return Apply(Range::ShiftRight, I.getOpcode() == Instruction::AShr);
  case Instruction::And:
    // The low bits of the result depend only on those of the operands.
    return {operation(Range::And, {modular(Left), modular(Right)})};
  case Instruction::Or:
  case Instruction::Xor: {
    // Both have one bound but not one value, so they must not share an atom.
    Meaning Result = Apply(Range::Or, prefersSigned(I));
    if (std::optional<AtomId> Id = Result.Value.asAtom()) {
      Atom Own = Atoms[*Id];
      Own.Source = &I;
      Result.Value = intern(std::move(Own));
    }
    return Result;
  }
  default:
    return unknown(I);
  }
}

Values::Meaning Values::deriveCall(const CallBase &Call) {
  if (std::string Geometry = geometryReadBy(Call); !Geometry.empty())
    return {given({Input::Geometry, Geometry}, possibleValuesOf(Geometry)),
            true, true};
  const llvm::Function *Callee = Call.getCalledFunction();
  StringRef Name =
      Callee && !Callee->hasFnAttribute(ProgramsOwn) ? Callee->getName() : "";
  auto Argument = [&](unsigned I, bool Signed) {
    return of(*Call.getArgOperand(I), Signed);
  };
  if (Name.starts_with("llvm.expect."))
    return {modular(*Call.getArgOperand(0))};
  if (Name.starts_with("llvm.abs.") || Name == "__nv_abs" || Name == "abs" ||
      Name == "labs")
    return {operation(Range::Max, {Argument(0, true), -Argument(0, true)}),
            false, true};
  if (!Name.consume_front("__nv_"))
    return unknown(Call);
  bool Signed = !Name.consume_front("u");
  Name.consume_front("ll");
  if (Name == "min" || Name == "max")
    return {operation(Name == "min" ? Range::Min : Range::Max,
                      {Argument(0, Signed), Argument(1, Signed)}),
            Signed, !Signed};
  if (Name == "mul24")
    return {wrap(Argument(0, Signed), {24, Signed}) *
            wrap(Argument(1, Signed), {24, Signed})};
  return unknown(Call);
}

Values::Meaning Values::deriveLoad(const LoadInst &Load) {
  if (const NamedConstant *Constant = U.constants().loadedBy(Load))
    return given({Input::Constant, Constant->Name, Constant}, Constant->Type);
  std::optional<Location> Where = Pointers.entryValueOf(Load);
  if (!Where)
    return unknown(Load);
  if (!isa<clang::ParmVarDecl>(Where->Root))
    VariablesRead.push_back(Where->Root);
  return given({Input::Value, Where->name(/*Qualified=*/true)}, Where->Type);
}

Values::Meaning Values::deriveMerge(const Instruction &I) {
  if (const auto *Phi = dyn_cast<PHINode>(&I);
      Phi && Loops.isLoopHeader(I.getParent()))
    return deriveCounter(*Phi, *Loops.getLoopFor(I.getParent()));
  bool Signed = prefersSigned(I);
  Atom Merge{
      .Kind = Atom::Merge, .Source = &I, .Rank = 1, .Always = hone_none()};
  for (const Value *Choice : drop_begin(I.operands(), isa<SelectInst>(I))) {
    Merge.Operands.push_back(of(*Choice, Signed));
    Merge.Always = hone_either(Merge.Always, alwaysOf(Merge.Operands.back()));
  }
  if (all_equal(Merge.Operands))
    return {Merge.Operands.front(), Signed, !Signed};
  std::optional<Polynomial> Extremum = extremumOf(I, Merge);
  return {Extremum ? *Extremum : intern(std::move(Merge)), Signed, !Signed};
}

/// Recognises `a < b ? a : b` and `if (x >= n) x = n - 1`.
std::optional<Polynomial> Values::extremumOf(const Instruction &I,
                                             const Atom &Merge) {
  if (Merge.Operands.size() != 2)
    return std::nullopt;
  const Value *Condition = I.getOperand(0);
  bool FirstIfTrue = true;
  if (isa<PHINode>(I)) {
    const BasicBlock *Fork =
        Dominators.getNode(I.getParent())->getIDom()->getBlock();
    const auto *Branch = dyn_cast<BranchInst>(Fork->getTerminator());
    if (!Branch || !Branch->isConditional())
      return std::nullopt;
    auto Leads = [&](unsigned Successor, unsigned Operand) {
      return Dominators.dominates(
          BasicBlockEdge(Fork, Branch->getSuccessor(Successor)),
          I.getOperandUse(Operand));
    };
    FirstIfTrue = Leads(0, 0) && Leads(1, 1);
    if (!FirstIfTrue && !(Leads(0, 1) && Leads(1, 0)))
      return std::nullopt;
    Condition = Branch->getCondition();
  }
  const auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || Compare->isEquality())
    return std::nullopt;
  Polynomial Lead = Merge.Operands[0] - Merge.Operands[1];
  // The first is chosen where Difference >= 0, the second where it is <= -1.
  for (const Comparison &First : compare(*Compare, FirstIfTrue))
    for (int Slack : {0, 1}) {
      if (Lead == First.Difference + Slack)
        return operation(Range::Max, Merge.Operands);
      if (-Lead == First.Difference + Slack)
        return operation(Range::Min, Merge.Operands);
    }
  return std::nullopt;
}

Values::Meaning Values::deriveCounter(const PHINode &Phi, const Loop &Loop) {
  if (!Loop.getLoopPreheader() || !Loop.getLoopLatch())
    return unknown(Phi);
  bool Signed = prefersSigned(Phi);
  Polynomial First =
      of(*Phi.getIncomingValueForBlock(Loop.getLoopPreheader()), Signed);
  Atom Counter{
      .Kind = Atom::Counter,
      .Operands = {First},
      .Type = {Phi.getType()->isPointerTy() ? 64 : widthOf(Phi), Signed},
      .Source = &Phi,
      .Direction = directionOf(Phi, Loop, Signed),
      .Rank = RankPerLoop * Loop.getLoopDepth()};
  Counter.Always = hone_type(Counter.Type.code());
  if (Counter.Direction > 0)
    Counter.Always = hone_at_least(Counter.Always, alwaysOf(First));
  if (Counter.Direction < 0)
    Counter.Always = hone_at_most(Counter.Always, alwaysOf(First));
  return {intern(std::move(Counter)), Signed, !Signed};
}

int Values::directionOf(const PHINode &Phi, const Loop &Loop,
                        bool Signed) const {
  const Value *Next = Phi.getIncomingValueForBlock(Loop.getLoopLatch());
  const APInt *Step = nullptr;
  auto Sign = [&] { return Step->isNegative() ? -1 : 1; };
  if (const auto *Walk = dyn_cast<GetElementPtrInst>(Next))
    return Walk->getPointerOperand() == &Phi && Walk->getNumIndices() == 1 &&
                   match(Walk->getOperand(1), m_APInt(Step))
               ? Sign()
               : 0;
  if (Signed && match(Next, m_NSWAdd(m_Specific(&Phi), m_APInt(Step))))
    return Sign();
  if (Signed && match(Next, m_NSWSub(m_Specific(&Phi), m_APInt(Step))))
    return -Sign();

  // A step of one towards a strict bound of the counter's type cannot wrap.
  CmpPredicate Test;
  BasicBlock *Taken = nullptr, *Exit = nullptr;
  if (!match(Next, m_Add(m_Specific(&Phi), m_APInt(Step))) ||
      !match(Loop.getHeader()->getTerminator(),
             m_Br(m_c_ICmp(Test, m_Specific(&Phi), m_Value()), Taken, Exit)) ||
      Loop.contains(Exit))
    return 0;
  if (Step->isOne() && Test == (Signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT))
    return 1;
  if (Step->isAllOnes() &&
      Test == (Signed ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT))
    return -1;
  return 0;
}

Polynomial Values::addressOf(const Origin &Base) {
  if (!isa<clang::ParmVarDecl>(Base.Source.Root))
    VariablesRead.push_back(Base.Source.Root);
  return given({Input::Address, Base.address()}, hone_type(64));
}

Polynomial Values::deriveOffset(const Value &Pointer) {
  SmallVector<Origin *, 2> Bases = Pointers.originsOf(Pointer);
  if (Bases.empty() ||
      any_of(Bases, [](Origin *Base) { return Base->Kind != Origin::Pointer; }))
    return unknown(Pointer).Value;
  if (const auto *Step = dyn_cast<GEPOperator>(&Pointer))
    return of(*Step->getPointerOperand(), true) +
           offsetOfStep(*Step, *Bases.front());
  if (const auto *Cast = dyn_cast<AddrSpaceCastOperator>(&Pointer))
    return of(*Cast->getPointerOperand(), true);
  if (!isa<PHINode, SelectInst>(Pointer))
    return 0;

  // Pointers that are only swapped stay at their origins.
  if (none_of(webOf(Pointer), IsaPred<GEPOperator, AddrSpaceCastOperator>))
    return 0;
  return deriveMerge(cast<Instruction>(Pointer)).Value;
}

Polynomial Values::offsetOfStep(const GEPOperator &Step, const Origin &Base) {
  const DataLayout &Layout = Function.Body->getDataLayout();
  auto StrideOf = [&](Type *Indexed) -> Polynomial {
    if (!Base.CountsElements)
      return Layout.getTypeAllocSize(Indexed).getKnownMinValue();
    unsigned Depth = Base.levels().size(), RowDepth = Depth;
    for (; Indexed->isArrayTy(); Indexed = Indexed->getArrayElementType())
      --RowDepth;
    if (RowDepth == Depth)
      return 1;
    return given(
        {Input::Value, Base.sizeAt(RowDepth) + " / " + Base.sizeAt(Depth)},
        hone_span(0, HONE_FAR));
  };

  Polynomial Offset;
  for (auto At = gep_type_begin(Step); At != gep_type_end(Step); ++At) {
    const Value &Index = *At.getOperand();
    if (StructType *Record = At.getStructTypeOrNull())
      Offset = Offset +
               Layout.getStructLayout(Record)
                   ->getElementOffset(cast<ConstantInt>(Index).getZExtValue())
                   .getFixedValue();
    else
      Offset = Offset + StrideOf(At.getIndexedType()) * of(Index, true);
  }
  return Offset;
}

SmallVector<Comparison, 2> Values::compare(const ICmpInst &Compare,
                                           bool Outcome) {
  const Value *A = Compare.getOperand(0), *B = Compare.getOperand(1);
  CmpInst::Predicate Test =
      Outcome ? Compare.getPredicate() : Compare.getInversePredicate();
  if (!A->getType()->isIntOrPtrTy())
    return {};
  bool Signed = Compare.isSigned();
  if (Compare.isEquality() && A->getType()->isIntegerTy())
    Signed = meaningOf(isa<Constant>(A) ? *B : *A).AsSigned;
  Polynomial Left = of(*A, Signed), Right = of(*B, Signed);

  if (A->getType()->isPointerTy()) {
    SmallVector<Origin *, 2> From = Pointers.originsOf(*A),
                             To = Pointers.originsOf(*B);
    auto IsOne = [](ArrayRef<Origin *> Bases) {
      return Bases.size() == 1 && Bases.front()->Kind == Origin::Pointer;
    };
    // An offset says nothing about a pointer that may be null instead.
    auto MayBeNull = [](const Value *Pointer) {
      return any_of(webOf(*Pointer), IsaPred<ConstantPointerNull>);
    };
    if (!IsOne(From) || !IsOne(To) ||
        (Compare.isEquality() && (MayBeNull(A) || MayBeNull(B))))
      return {};
    if (From != To) {
      if (From.front()->CountsElements || To.front()->CountsElements)
        return {};
      Left = Left + addressOf(*From.front());
      Right = Right + addressOf(*To.front());
    }
  }

  Polynomial Lead = Left - Right;
  if (!Lead.isExact())
    return {};
  if (Test == CmpInst::ICMP_EQ)
    return {{Lead, false, Left}, {-Lead, false, Left}};
  if (Test == CmpInst::ICMP_NE)
    return {{Lead, true, Left}};
  if (ICmpInst::isLT(Test) || ICmpInst::isLE(Test))
    Lead = -Lead;
  return {{Lead - int64_t(CmpInst::isStrictPredicate(Test)), false, Left}};
}

} // namespace hone
