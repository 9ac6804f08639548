// Restates the polynomials of Values over terms that need no IR.

#include "model/Modeller.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace hone {

using model::Term;

AtomId Modeller::addTerm(Term Made) {
  Result.Terms.push_back(std::move(Made));
  return Result.Terms.size() - 1;
}

Polynomial Modeller::opaque(int Loop) {
  return Polynomial::term({addTerm({.Loop = Loop})});
}

Polynomial Modeller::settle(Polynomial P, int Loop) {
  return P.isExact() ? std::move(P) : opaque(Loop);
}

void Modeller::addArguments() {
  for (const Argument &Each : Code.Function.Body->args()) {
    if (!Each.getType()->isIntegerTy())
      continue;
    std::optional<AtomId> Id = Known.of(Each, true).asAtom();
    if (Id && Known[*Id].Kind == Atom::Wrapped)
      Id = Known[*Id].Operands[0].asAtom();
    if (Id)
      Terms[*Id] = addTerm({.Kind = Term::Argument,
                            .Type = {Each.getType()->getIntegerBitWidth(),
                                     Known[*Id].Always.lo_ < 0},
                            .Number = int(Each.getArgNo())});
  }
}

Polynomial Modeller::convert(const Polynomial &P) {
  return P.substitute(
      [&](AtomId Id) { return Polynomial::term({termOf(Id)}); });
}

Polynomial Modeller::numberOf(const Value &V, bool Signed) {
  if (!V.getType()->isIntegerTy())
    return opaque(loopOf(V));
  return settle(convert(Known.of(V, Signed)), loopOf(V));
}

Polynomial Modeller::identityOf(const Value &V) {
  if (V.getType()->isIntegerTy())
    return numberOf(V, true);
  if (auto Cached = Identities.find(&V); Cached != Identities.end())
    return Cached->second;
  Term Made;
  Polynomial Offset;
  if (V.getType()->isPointerTy()) {
    model::Address At = addressOf(V);
    Made = {.Kind = Term::Address, .Number = At.Base};
    Offset = At.bytes();
  } else if (const auto *I = dyn_cast<Instruction>(&V)) {
    Made = describe(*I);
  } else if (isa<ConstantFP>(V)) {
    Made.Kind = Term::Pure;
    Made.Operation =
        toString(cast<ConstantFP>(V).getValue().bitcastToAPInt(), 16, false);
  }
  Polynomial Identity =
      settle(Polynomial::term({addTerm(std::move(Made))}) + Offset, loopOf(V));
  return Identities[&V] = Identity;
}

AtomId Modeller::termOf(AtomId Id) {
  if (auto Cached = Terms.find(Id); Cached != Terms.end())
    return Cached->second;
  // A counter's step may lead back to it, so its number comes first.
  AtomId Number = Terms[Id] = addTerm({});
  Term Made = describe(Id);
  Result.Terms[Number] = std::move(Made);
  return Number;
}

Term Modeller::describe(AtomId Id) {
  const Atom &From = Known[Id];
  if (From.Kind == Atom::Counter)
    return describeCounter(Id);
  if (From.Kind != Atom::Wrapped && From.Kind != Atom::Operation) {
    Term Made = From.Source ? describe(*From.Source) : Term();
    if (From.Kind == Atom::Unknown)
      Made.Type = From.Type;
    else if (Made.Kind == Term::Pure) // A select of one reading of its bits.
      Made.Operation += From.Always.lo_ < 0 ? "s" : "u";
    return Made;
  }
  Term Made{.Kind = Term::Wrap};
  for (const Polynomial &Operand : From.Operands)
    Made.Operands.push_back(convert(Operand));
  if (From.Kind == Atom::Wrapped) {
    Made.Type = From.Type;
    return Made;
  }
  Made.Kind = From.Op == Range::Div   ? Term::Quotient
              : From.Op == Range::Rem ? Term::Remainder
              : From.Op == Range::Min ? Term::Min
              : From.Op == Range::Max ? Term::Max
                                      : Term::Pure;
  Made.Operation =
      From.Source ? From.Source->getOpcodeName() : std::to_string(From.Op);
  return Made;
}

Term Modeller::describe(const Instruction &I) {
  Term Made{.Loop = loopOf(I)};
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    Made.Kind = Term::Load;
    Made.Number = accessOf(*Load);
    raw_string_ostream(Made.Operation) << *I.getType();
    return Made;
  }
  if (isa<PtrToIntInst>(I) && I.getType()->isIntegerTy(64)) {
    Made.Kind = Term::Wrap;
    Made.Operands = {identityOf(*I.getOperand(0))};
    return Made;
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  bool IsPure =
      Call ? Call->getCalledFunction() && effectOf(*Call) == CallEffect::None &&
                 !Call->getType()->isPointerTy() && libraryCallOf(*Call)
           : isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(
                 I);
  if (!IsPure)
    return Made;
  Made.Kind = Term::Pure;
  raw_string_ostream Name(Made.Operation);
  Name << (Call ? Call->getCalledFunction()->getName() : I.getOpcodeName())
       << *I.getType();
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    Name << Compare->getPredicate();
  for (const Value *Operand : Call ? Call->args() : I.operands()) {
    Name << *Operand->getType();
    Made.Operands.push_back(identityOf(*Operand));
  }
  return Made;
}

Term Modeller::describeCounter(AtomId Id) {
  const Atom &Counter = Known[Id];
  const auto &Phi = *cast<PHINode>(Counter.Source);
  const Loop &Around = *Code.Loops.getLoopFor(Phi.getParent());
  auto IsSelf = [&](AtomId Other) { return Other == Id; };

  // Conversions to the counter's width or more keep its bits.
  bool MayWrap = false;
  std::function<Polynomial(AtomId)> Unwrap = [&](AtomId Each) {
    const Atom &Via = Known[Each];
    if (Via.Kind != Atom::Wrapped || Via.Type.Bits < Counter.Type.Bits ||
        !Known.mentions(Via.Operands[0], IsSelf))
      return Polynomial::term({Each});
    MayWrap = !Counter.Direction;
    return Via.Operands[0].substitute(Unwrap);
  };
  Polynomial Step =
      Known
          .of(*Phi.getIncomingValueForBlock(Around.getLoopLatch()),
              Counter.Type.Signed)
          .substitute(Unwrap) -
      Polynomial::term({Id});
  Term Made{.Type = Counter.Type, .Loop = loopOf(Phi)};
  if (!Step.isExact() || Known.mentions(Step, IsSelf))
    return Made;
  Made.Kind = Term::Counter;
  Made.Operands = {convert(Counter.Operands[0]), convert(Step)};
  CounterSteps[&Phi] = Made.Operands[1];
  if (!MayWrap)
    return Made;
  Made.Type = {0};
  return {
      Term::Wrap, {Polynomial::term({addTerm(std::move(Made))})}, Counter.Type};
}

} // namespace hone
