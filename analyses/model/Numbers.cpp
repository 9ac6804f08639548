#include "model/Numbers.h"

#include "hone/analyses/NamedConstants.h"
#include "model/LibraryCalls.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hone {
namespace {

using model::Term;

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

bool mayWrap(const Value &V) {
  const auto *Arithmetic = dyn_cast<OverflowingBinaryOperator>(&V);
  return isa<Instruction>(V) && V.getType()->isIntegerTy() &&
         (isa<TruncInst>(V) || (Arithmetic && !Arithmetic->hasNoSignedWrap()));
}

unsigned widthOf(const Value &V) { return V.getType()->getIntegerBitWidth(); }

/// The values that a phi or select chooses from. Using a variable that was
/// never set is undefined, so that is none.
SmallVector<unsigned, 2> choicesOf(const Instruction &Merge) {
  SmallVector<unsigned, 2> Choices;
  for (unsigned I = isa<SelectInst>(Merge); I < Merge.getNumOperands(); ++I)
    if (!isa<UndefValue>(Merge.getOperand(I)))
      Choices.push_back(I);
  return Choices;
}

int directionOf(const PHINode &Phi, const Loop &Loop, bool Signed) {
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
  const BasicBlock *Testing = Loop.getHeader();
  while (Testing->getSingleSuccessor() &&
         Testing->getSingleSuccessor()->getSinglePredecessor())
    Testing = Testing->getSingleSuccessor(); // An inlined call has split it.
  if (!match(Next, m_Add(m_Specific(&Phi), m_APInt(Step))) ||
      !match(Testing->getTerminator(),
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

} // namespace

Numbers::Numbers(const Unit &U, const Promoted &Code, Context &Rest)
    : U(U), Code(Code), Rest(Rest) {
  for (const Instruction &I : instructions(*Code.Function.Body))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (std::optional<bool> Signed =
              isSigned(Record.getVariable()->getType());
          Signed && Record.isDbgValue() && !Record.isKillLocation() &&
          // That of an anchor.
          Record.getVariable()->getType()->getTag() !=
              dwarf::DW_TAG_unspecified_type &&
          Record.getExpression()->getNumElements() == 0)
        Variables.try_emplace(
            Record.getValue(),
            Variable{Record.getVariable()->isArtificial() // Such as `this`.
                         ? ""
                         : Record.getVariable()->getName().str(),
                     *Signed});
}

Polynomial Numbers::of(const Value &V, bool Signed) {
  if (V.getType()->isPointerTy()) {
    model::Address At = Rest.addressOf(V);
    const Value *Merge = Rest.mergeBehind(At.Base);
    return settle(At.bytes() + (Merge ? meaningOf(*Merge).Value : 0),
                  Rest.loopOf(V));
  }
  if (!V.getType()->isIntegerTy())
    return opaque(Rest.loopOf(V));
  IntegerType Type{widthOf(V), Signed};
  if (isWrappingTemporary(V))
    return settle(Table.wrap(modular(V), Type), Rest.loopOf(V));
  const Meaning &Known = meaningOf(V);
  if ((Signed ? Known.AsSigned : Known.AsUnsigned) ||
      (!Signed && Known.AsSigned && Table.alwaysOf(Known.Value).lo_ >= 0))
    return Known.Value;
  return Table.wrap(Known.Value, Type);
}

Polynomial Numbers::identityOf(const Value &V) {
  if (V.getType()->isIntegerTy())
    return of(V, true);
  if (auto Cached = Identities.find(&V); Cached != Identities.end())
    return Cached->second;
  Polynomial Identity;
  if (V.getType()->isPointerTy()) {
    model::Address At = Rest.addressOf(V);
    Identity =
        Table.intern({.Kind = Term::Address, .Number = At.Base}) + At.bytes();
  } else if (const auto *I = dyn_cast<Instruction>(&V)) {
    Identity = describe(*I, {0});
  } else if (const auto *Number = dyn_cast<ConstantFP>(&V)) {
    Identity =
        Table.intern({.Kind = Term::Pure,
                      .Operation = toString(Number->getValue().bitcastToAPInt(),
                                            16, false)});
  } else {
    Identity = opaque(model::None);
  }
  return Identities[&V] = settle(Identity, Rest.loopOf(V));
}

const Numbers::Meaning &Numbers::meaningOf(const Value &V) {
  if (auto Known = Meanings.find(&V); Known != Meanings.end())
    return Known->second;
  Meaning Derived = derive(V);
  if (!Derived.Value.isExact())
    Derived = unknown(V);
  if (auto Named = Variables.find(&V); Named != Variables.end()) {
    if (std::optional<AtomId> Id = Derived.Value.asAtom();
        Id && Table[*Id].Name.empty())
      Table.annotate(*Id).Name = Named->second.Name;
    Names.try_emplace(Derived.Value, Named->second.Name);
  }
  return Meanings.try_emplace(&V, std::move(Derived)).first->second;
}

// Converting once at the end of a wrapping expression gives the same bits as
// converting after each step. Variables stay whole, as conditions test those.
bool Numbers::isWrappingTemporary(const Value &V) const {
  return mayWrap(V) && !Variables.contains(&V) && V.getNumUses() <= 1;
}

Polynomial Numbers::modular(const Value &V) {
  return isWrappingTemporary(V) ? modularResultOf(cast<Instruction>(V))
                                : meaningOf(V).Value;
}

Polynomial Numbers::modularResultOf(const Instruction &I) {
  Polynomial Left = modular(*I.getOperand(0));
  switch (I.getOpcode()) {
  case Instruction::Add:
    return Left + modular(*I.getOperand(1));
  case Instruction::Sub:
    return Left - modular(*I.getOperand(1));
  case Instruction::Mul:
    return Left * modular(*I.getOperand(1));
  case Instruction::Shl:
    return Left * Table.make(Term::Power, {of(*I.getOperand(1), false)});
  default:
    return Left; // Truncation.
  }
}

/// Either reading is sound. The one that the source uses needs no conversions.
bool Numbers::prefersSigned(const Instruction &I) const {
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

Numbers::Meaning Numbers::derive(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (V.getType()->isPointerTy())
    return deriveMerge(*I);
  if (!V.getType()->isIntegerTy() || widthOf(V) > 64)
    return unknown(V);
  if (const auto *Number = dyn_cast<ConstantInt>(&V))
    return {Number->getSExtValue(), true};
  if (const auto *Incoming = dyn_cast<Argument>(&V)) {
    const clang::VarDecl *Named =
        Code.Function.Arguments[Incoming->getArgNo()].Variable;
    bool Signed = !Named || !Named->getType()->isIntegralOrEnumerationType() ||
                  Named->getType()->isSignedIntegerOrEnumerationType();
    return {Table.intern({.Kind = Term::Argument,
                          .Type = {widthOf(V), Signed},
                          .Number = int(Incoming->getArgNo())}),
            Signed, !Signed};
  }
  if (!I)
    return unknown(V);
  if (mayWrap(V)) {
    bool Signed = prefersSigned(*I);
    return {Table.wrap(modularResultOf(*I), {widthOf(V), Signed}), Signed,
            !Signed};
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
    if (const NamedConstant *Constant = U.constants().loadedBy(*Load))
      return given({.Kind = Term::Constant,
                    .Number = Constant->Number,
                    .Name = Constant->Name},
                   Constant->Type);
  if (isa<PHINode, SelectInst>(I))
    return deriveMerge(*I);
  if (isa<PtrToIntInst>(I) && widthOf(V) == 64)
    return {identityOf(*I->getOperand(0))};
  return unknown(V);
}

Numbers::Meaning Numbers::given(Term Made, clang::QualType Type) {
  bool Signed = Type->isSignedIntegerOrEnumerationType();
  Made.Type = {U.ast().getIntWidth(Type), Signed};
  return {Table.intern(std::move(Made)), Signed, !Signed};
}

Numbers::Meaning Numbers::deriveArithmetic(const BinaryOperator &I) {
  const Value &Left = *I.getOperand(0), &Right = *I.getOperand(1);
  auto Apply = [&](Term::TermKind Kind, bool Signed) -> Meaning {
    return {
        Table.intern({.Kind = Kind,
                      .Operands = {of(Left, Signed), of(Right, Signed)},
                      .Operation = Kind == Term::Or ? I.getOpcodeName() : ""}),
        Signed, !Signed};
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
    return Apply(Term::Quotient, I.getOpcode() == Instruction::SDiv);
  case Instruction::SRem:
  case Instruction::URem:
    return Apply(Term::Remainder, I.getOpcode() == Instruction::SRem);
  case Instruction::AShr:
  case Instruction::LShr:
    return Apply(Term::ShiftRight, I.getOpcode() == Instruction::AShr);
  case Instruction::And:
    // The low bits of the result depend only on those of the operands.
    return {Table.make(Term::And, {modular(Left), modular(Right)})};
  case Instruction::Or:
  case Instruction::Xor:
    return Apply(Term::Or, prefersSigned(I));
  default:
    return unknown(I);
  }
}

Numbers::Meaning Numbers::deriveCall(const CallBase &Call) {
  if (std::string Geometry = geometryReadBy(Call); !Geometry.empty())
    return {Table.intern({.Kind = Term::Geometry, .Name = Geometry}), true,
            true};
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
    return {Table.make(Term::Max, {Argument(0, true), -Argument(0, true)}),
            false, true};
  if (!Name.consume_front("__nv_"))
    return unknown(Call);
  bool Signed = !Name.consume_front("u");
  Name.consume_front("ll");
  if (Name == "min" || Name == "max")
    return {Table.make(Name == "min" ? Term::Min : Term::Max,
                       {Argument(0, Signed), Argument(1, Signed)}),
            Signed, !Signed};
  if (Name == "mul24")
    return {Table.wrap(Argument(0, Signed), {24, Signed}) *
            Table.wrap(Argument(1, Signed), {24, Signed})};
  return unknown(Call);
}

Numbers::Meaning Numbers::unknown(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  bool Signed = !I || prefersSigned(*I);
  IntegerType Type{V.getType()->isIntegerTy() ? widthOf(V) : 64, Signed};
  Polynomial Described = I && V.getType()->isIntegerTy()
                             ? describe(*I, Type)
                             : Polynomial::inexact();
  return {Described.isExact()
              ? Described
              : Table.add({.Type = Type, .Loop = Rest.loopOf(V)}),
          Signed, !Signed};
}

Polynomial Numbers::describe(const Instruction &I, IntegerType Type) {
  Term Made{.Kind = Term::Pure, .Type = Type};
  raw_string_ostream Name(Made.Operation);
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const NamedConstant *Constant = U.constants().loadedBy(*Load);
    Made.Kind = Constant ? Term::Constant : Term::Load;
    Made.Number = Constant ? Constant->Number : Rest.accessOf(*Load);
    Made.Loop = Constant ? model::None : Rest.loopOf(I);
    Name << *I.getType();
    return Table.intern(Made);
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  bool IsPure =
      Call ? Call->getCalledFunction() && onlyComputes(*Call) &&
                 !Call->getType()->isPointerTy()
           : isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(
                 I);
  if (!IsPure)
    return Polynomial::inexact();
  Name << (Call ? Call->getCalledFunction()->getName() : I.getOpcodeName())
       << *I.getType();
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    Name << Compare->getPredicate();
  for (const Value *Operand : Call ? Call->args() : I.operands()) {
    Name << *Operand->getType();
    Made.Operands.push_back(identityOf(*Operand));
  }
  return Table.intern(Made);
}

Numbers::Meaning Numbers::deriveMerge(const Instruction &I) {
  if (isa<PHINode>(I) && Code.Loops.isLoopHeader(I.getParent()))
    return deriveCounter(cast<PHINode>(I));
  bool Signed = prefersSigned(I);
  Term Merge{.Kind = Term::Choice, .Loop = Rest.loopOf(I)};
  for (unsigned Each : choicesOf(I))
    Merge.Operands.push_back(of(*I.getOperand(Each), Signed));
  if (Merge.Operands.empty())
    return unknown(I);
  if (Merge.Operands.size() + isa<SelectInst>(I) == I.getNumOperands()) {
    if (all_equal(Merge.Operands))
      return {Merge.Operands.front(), Signed, !Signed};
    if (std::optional<Polynomial> Extremum = extremumOf(I, Merge.Operands))
      return {*Extremum, Signed, !Signed};
  }
  Merge.Guards.resize(Merge.Operands.size());
  if (isa<SelectInst>(I))
    Merge.Operands.push_back(of(*I.getOperand(0), false));
  Polynomial Made = Table.add(std::move(Merge));
  Pending.push_back({*Made.asAtom(), &I});
  return {Made, Signed, !Signed};
}

/// Recognises `a < b ? a : b` and `if (x >= n) x = n - 1`.
std::optional<Polynomial> Numbers::extremumOf(const Instruction &I,
                                              ArrayRef<Polynomial> Choices) {
  if (Choices.size() != 2)
    return std::nullopt;
  const Value *Condition = I.getOperand(0);
  bool FirstIfTrue = true;
  if (isa<PHINode>(I)) {
    const BasicBlock *Fork =
        Code.Dominators.getNode(I.getParent())->getIDom()->getBlock();
    const auto *Branch = dyn_cast<BranchInst>(Fork->getTerminator());
    if (!Branch || !Branch->isConditional())
      return std::nullopt;
    auto Leads = [&](unsigned Successor, unsigned Operand) {
      return Code.Dominators.dominates(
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
  // The first is chosen where this is at least 0, and else the second.
  Polynomial Margin = compare(*Compare).Difference;
  Margin = FirstIfTrue ? Margin : -Margin - 1;
  Polynomial Lead = Choices[0] - Choices[1];
  for (int Slack : {0, 1}) {
    if (Lead.isExact() && Lead == Margin + Slack)
      return Table.make(Term::Max, Choices);
    if (Lead.isExact() && -Lead == Margin + Slack)
      return Table.make(Term::Min, Choices);
  }
  return std::nullopt;
}

Numbers::Meaning Numbers::deriveCounter(const PHINode &Phi) {
  const Loop &Around = *Code.Loops.getLoopFor(Phi.getParent());
  bool Signed = prefersSigned(Phi);
  Polynomial Made = Table.add(
      {.Kind = Term::Counter,
       .Operands = {of(*Phi.getIncomingValueForBlock(Around.getLoopPreheader()),
                       Signed)},
       .Type = {Phi.getType()->isPointerTy() ? 64 : widthOf(Phi), Signed},
       .Loop = Rest.loopOf(Phi),
       .Goes = {.Direction = directionOf(Phi, Around, Signed)}});
  Pending.push_back({*Made.asAtom(), &Phi});
  return {Made, Signed, !Signed};
}

Polynomial Numbers::walkOf(const PHINode &Phi) {
  const Loop &Around = *Code.Loops.getLoopFor(Phi.getParent());
  Polynomial Made =
      Table.add({.Kind = Term::Counter,
                 .Operands = {0},
                 .Type = {64, true},
                 .Loop = Rest.loopOf(Phi),
                 .Name = Variables.lookup(&Phi).Name,
                 .Goes = {.Direction = directionOf(Phi, Around, true)}});
  Pending.push_back({*Made.asAtom(), &Phi, /*IsWalk=*/true});
  return Made;
}

void Numbers::addCourse(const Unfinished &Counter) {
  const auto &Phi = *cast<PHINode>(Counter.Source);
  const Loop &Around = *Code.Loops.getLoopFor(Phi.getParent());
  const Term &Own = Table[Counter.Id];
  Polynomial Self = Polynomial::term({Counter.Id});
  Term::Course Goes = Own.Goes;
  Goes.Next =
      of(*Phi.getIncomingValueForBlock(Around.getLoopLatch()), Own.Type.Signed);
  if (Counter.IsWalk)
    Goes.Next = settle(Goes.Next - of(Phi, true) + Self, Own.Loop);
  auto IsSelf = [&](AtomId Other) { return Other == Counter.Id; };
  // Conversions to the counter's width or more keep its bits.
  std::function<Polynomial(AtomId)> Unwrap = [&](AtomId Each) {
    const Term &Via = Table[Each];
    if (Via.Kind != Term::Wrap || Via.Type.Bits < Own.Type.Bits ||
        !Table.mentions(Via.Operands[0], IsSelf))
      return Polynomial::term({Each});
    Goes.MayWrap = !Goes.Direction;
    return Via.Operands[0].substitute(Unwrap);
  };
  if (Polynomial Step = Goes.Next.substitute(Unwrap) - Self;
      Step.isExact() && !Table.mentions(Step, IsSelf)) {
    Goes.Step = Step;
    if (Counter.IsWalk || Phi.getType()->isIntegerTy())
      Steps[&Phi] = Step;
  }
  Table.annotate(Counter.Id).Goes = std::move(Goes);
}

void Numbers::finish() {
  while (!Pending.empty()) {
    Unfinished Next = Pending.back();
    Pending.pop_back();
    if (Table[Next.Id].Kind == Term::Counter) {
      addCourse(Next);
      continue;
    }
    for (auto [Number, Operand] : enumerate(choicesOf(*Next.Source))) {
      int Guard = Rest.guardOfChoice(*Next.Source,
                                     Operand - isa<SelectInst>(Next.Source));
      Table.annotate(Next.Id).Guards[Number] = Guard;
    }
  }
}

std::optional<Polynomial> Numbers::stepOf(const PHINode &Phi) const {
  auto Known = Steps.find(&Phi);
  return Known == Steps.end() ? std::nullopt : std::optional(Known->second);
}

Comparison Numbers::compare(const ICmpInst &Compare) {
  const Value &A = *Compare.getOperand(0), &B = *Compare.getOperand(1);
  bool Signed = Compare.isSigned();
  if (Compare.isEquality() && A.getType()->isIntegerTy())
    Signed = meaningOf(isa<Constant>(A) ? B : A).AsSigned;
  auto ValueOf = [&](const Value &V) {
    return V.getType()->isPointerTy() ? identityOf(V) : of(V, Signed);
  };
  Polynomial Left = ValueOf(A), Lead = Left - ValueOf(B);
  CmpInst::Predicate Test = Compare.getPredicate();
  if (ICmpInst::isLT(Test) || ICmpInst::isLE(Test))
    Lead = -Lead;
  return {Lead - int64_t(CmpInst::isStrictPredicate(Test)), Left};
}

} // namespace hone
