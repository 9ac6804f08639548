// The part of Bounds that handles values which a loop carries.

#include "memory/Bounds.h"

using namespace llvm;

namespace hone {

using model::Term;

// Steps are taken in earlier iterations, of which facts at a use say nothing.
const Facts &Bounds::atBackEdge(AtomId Counter) {
  int Loop = Known[Counter].Loop;
  return Branches.at({Loop, Code.Model.Loops[Loop].Continues});
}

const Range *Bounds::firstOf(AtomId Id, const Facts &Holding) {
  return of(Known[Id].Operands[0],
            Holding + Branches.at(Code.LoopStarts[Known[Id].Loop]));
}

const Range *Bounds::ofCounter(AtomId Id, const Facts &Holding) {
  const Term &Counter = Known[Id];
  const Range *First = firstOf(Id, Holding);
  Step Each = stepOf(Id);
  if (!Each.Amount)
    return constrain(scaledCourseOf(Id, First), Id, Holding);

  // Usually the loop's own test and the counter's direction say it all.
  const Range *Result = constrain(Pool.any(), Id, Holding);
  const Range *Doubt = Pool.none();
  if (!Counter.Goes.Direction || !Result->isBounded()) {
    const Range *Course = courseOf(Id, First, Each);
    Result = constrain(Course, Id, Holding);
    if (Each.MayWrap)
      Doubt = make(Range::Overflow, Course, Counter.Type);
  }
  if (!Result->isBounded()) {
    // A second counter: modulo 2^width, it is its first value plus its steps.
    const Range *Reached =
        make(Range::Add, {First, travelled(Id, Each, Holding)});
    if (Each.MayWrap)
      Reached = make(Range::Wrap, Reached, Counter.Type);
    return constrain(Reached->isBounded() ? Reached : Result, Id, Holding);
  }
  bool IsRegular = Branches.varying(Counter.Operands[0]) == 0;
  if (!IsRegular || Each.Amount->isNumber(1) || Each.Amount->isNumber(-1))
    return Result;
  const Range *Hit = make(Range::Strided, {Result, First, Each.Amount});
  return Doubt == Pool.none()
             ? Hit
             : make(Range::Both, {Result, make(Range::Either, {Hit, Doubt})});
}

/// Every value that the counter has at its loop's header; anything if it may
/// wrap. By induction: while no value has left the result, nothing has wrapped,
/// so the facts at the back edge hold as written and the next value is in it.
const Range *Bounds::courseOf(AtomId Id, const Range *First, Step Each) {
  const Facts &Continuing = atBackEdge(Id);
  const Range *While = Pool.any(), *Last = nullptr;
  SmallVector<AtomId> Conversions;
  for (const Fact *Holds : Continuing) {
    if (Holds->Subject != Id)
      continue;
    if (!Holds->NotEqual)
      While = narrow(While, *Holds, Continuing);
    else if ((Holds->Factor == 1 || Holds->Factor == -1) && !Last &&
             !Code.variesIn(Holds->Rest, Known[Id].Loop))
      Last = of(-Holds->Factor * Holds->Rest, Continuing);
    else
      continue;
    if (Holds->Through)
      Conversions.push_back(*Holds->Through);
  }

  const Range *Course = make(Range::Counter, {First, Each.Amount, While});
  if (Last && !Course->isBounded())
    Course = make(Range::Until, {First, Each.Amount, Last});
  const Range *Doubt = Each.MayWrap
                           ? make(Range::Overflow, Course, Known[Id].Type)
                           : Pool.none();
  for (AtomId Conversion : Conversions)
    Doubt = make(Range::Either,
                 {Doubt, overflowOf(Conversion, Id, Course, Continuing)});
  return make(Range::Either, {Course, Doubt});
}

/// The same for `s >>= 1` and `s *= 2`.
const Range *Bounds::scaledCourseOf(AtomId Id, const Range *First) {
  const Term &Counter = Known[Id];
  Polynomial Self = Polynomial::term({Id}), Next = Known[Id].Goes.Next;
  if (std::optional<AtomId> Outer = Next.asAtom()) {
    const Term &Made = Known[*Outer];
    if ((Made.Kind == Term::ShiftRight ||
         (Made.Kind == Term::Quotient && Made.Operands[1].asNumber() > 0)) &&
        Made.Operands[0] == Self)
      return make(Range::Either, {First, Pool.number(0)});
    if (Made.Kind == Term::Wrap && Made.Type == Counter.Type)
      Next = Made.Operands[0];
  }
  int64_t Factor = Next.coefficientOf({Id});
  const Range *Unknown = make(Range::Wrap, Pool.any(), Counter.Type);
  if (Factor < 2 || Next != Self * Factor)
    return Unknown;

  const Facts &Continuing = atBackEdge(Id);
  const Range *While = make(Range::From, First);
  for (const Fact *Holds : Continuing)
    if (Holds->Subject == Id && !Holds->Through)
      While = narrow(While, *Holds, Continuing);
  // It only grows if it starts at 0 or above and does not wrap.
  const Range *Course = make(
      Range::Either, {First, make(Range::Mul, {While, Pool.number(Factor)})});
  return make(Range::Either,
              {Course, make(Range::Overflow, Course,
                            {Counter.Type.Bits - Counter.Type.Signed, false})});
}

/// The sum of the steps so far. That is 0 in a loop that never repeats, whose
/// set of steps may be empty.
const Range *Bounds::travelled(AtomId Id, Step Each, const Facts &Holding) {
  const Range *Sum =
      make(Range::Mul, {iterationsBefore(Id, Holding), Each.Amount});
  return Each.Amount->Operands.empty() && Each.Amount != Pool.none()
             ? Sum
             : make(Range::Either, {Sum, Pool.number(0)});
}

/// How many iterations of \p Id's loop are over, going by another counter.
const Range *Bounds::iterationsBefore(AtomId Id, const Facts &Holding) {
  for (AtomId Other : Branches.countersOf(Known[Id].Loop)) {
    if (!InProgress.insert(Other).second)
      continue;
    const Range *Count = nullptr;
    if (Step Each = stepOf(Other); Each.Amount) {
      const Range *First = firstOf(Other, Holding);
      const Range *Now = constrain(Pool.any(), Other, Holding);
      if (!Known[Other].Goes.Direction || !Now->isBounded()) {
        const Range *Course = courseOf(Other, First, Each);
        Now = constrain(Course, Other, Holding);
        if (Each.MayWrap)
          Now = make(Range::Either, {Now, make(Range::Overflow, Course)});
      }
      Count = make(Range::Steps, {Now, First, Each.Amount});
    }
    InProgress.erase(Other);
    if (Count && Count->isBounded())
      return Count;
  }
  return Pool.span(hone_from(hone_signed(0)));
}

Bounds::Step Bounds::stepOf(AtomId Id) {
  if (auto Cached = Steps.find(Id); Cached != Steps.end())
    return Cached->second;
  Steps[Id] = {}; // In case the step depends on itself.
  Step Each = distance(Id, Known[Id].Goes.Next, atBackEdge(Id));
  Each.MayWrap &= !Known[Id].Goes.Direction;
  return Steps[Id] = Each;
}

/// \p To minus the counter \p From, through conversions, merges and inner
/// loops.
Bounds::Step Bounds::distance(AtomId From, const Polynomial &To,
                              const Facts &Holding) {
  auto IsCounter = [&](AtomId Id) { return Id == From; };
  Polynomial Carried = To.where([&](const Monomial &Atoms) {
    return Known.mentions(Polynomial::term(Atoms), IsCounter);
  });
  std::optional<AtomId> Id = Carried.asAtom();
  if (!Id || Budget == 0)
    return {};
  --Budget;
  Polynomial Added = To - Carried;
  if (*Id == From)
    return {of(Added, Holding)};

  const Term &Via = Known[*Id];
  bool IsWide = Via.Type.Bits >= Known[From].Type.Bits;
  if (Via.Kind == Term::Wrap && IsWide)
    return {distance(From, Via.Operands[0] + Added, Holding).Amount, true};
  if (Via.Kind == Term::Choice) {
    Step All{Pool.none()};
    for (size_t Number = 0; Number < Via.Guards.size(); ++Number) {
      Step One = distance(From, Via.Operands[Number] + Added,
                          forChoice(Via, Number, Holding));
      if (!One.Amount)
        return {};
      All = {make(Range::Either, {All.Amount, One.Amount}),
             All.MayWrap || One.MayWrap};
    }
    return All;
  }
  if (Via.Kind != Term::Counter || !IsWide)
    return {};
  Step Before = distance(From, Via.Operands[0] + Added, Holding);
  Step Inner = stepOf(*Id);
  if (!Before.Amount || !Inner.Amount)
    return {};
  return {make(Range::Add, {Before.Amount, travelled(*Id, Inner, Holding)}),
          Before.MayWrap || Inner.MayWrap};
}

} // namespace hone
