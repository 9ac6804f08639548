#include "hone/analyses/Names.h"
#include "hone/analyses/Work.h"
#include "hone/analyses/reuse/Placement.h"

using namespace clang;

namespace hone::reuse {

bool isTakenWhole(const Base &Memory) {
  return Memory.Kind != Base::Pointee &&
         !Memory.Variable->getType().getNonReferenceType()->isIncompleteType();
}

std::string nameInFront(const ValueDecl &D) {
  return isGloballyNamed(D) ? globalName(D) : D.getNameAsString();
}

const Range *Extents::unbounded(Reason Why, const Twine &Text) {
  if (!Cause)
    Cause = {Why, Text.str()};
  return Pool.any();
}

OrDecline<const Range *> Extents::rowsOf(const Reference &Use) {
  const Base &Memory = *Use.At.From;
  Place Where = U.placeOf(Use.Written->getBeginLoc());
  if (Memory.Kind == Base::Pointee && !Data.isCurrent(*Memory.Variable))
    return Decline{Reason::StaleOnHost, Where,
                   "the device may have another value of '" +
                       Memory.Variable->getNameAsString() + "'"};
  if (Memory.Kind == Base::Pointee &&
      (Code.Uses.mayBeUnset(*Memory.Variable, Code.Whole) ||
       Memory.Variable->getType()->getPointeeType()->isIncompleteType()))
    return Decline{Reason::UnboundedAccess, Where,
                   "the guard cannot be sure of the value or the size of '*" +
                       Memory.Variable->getNameAsString() + "'"};
  if (isTakenWhole(Memory))
    return Pool.number(0);
  Cause.reset();
  Facts.clear();
  for (const Node *At = Use.In; At; At = At->Parent)
    llvm::append_range(Facts, At->Facts);
  const Range *Rows =
      Use.At.Path.empty()
          ? Pool.any()
          : narrowed(rangeOf(Use.At.Path.front().Index, Use.In->Enclosing),
                     Use.At.Path.front().Index);
  if (Rows->isBounded())
    return Rows;
  unbounded(Reason::UnboundedAccess, "it has no bound");
  return Decline{Cause->first, Where,
                 "the guard cannot tell where " + quoted(U, *Use.Written) +
                     " lies, because " + Cause->second};
}

/// \p Values, which holds those of \p P, within the bounds that tests set.
const Range *Extents::narrowed(const Range *Values, const Polynomial &P) {
  if (!Code.variesIn(P, Code.Whole))
    return Values;
  for (const Polynomial &Fact : Facts)
    for (const auto &[Op, Bound] : {std::pair(Range::AtLeast, P - Fact),
                                    std::pair(Range::AtMost, P + Fact)})
      if (!Code.variesIn(Bound, Code.Whole))
        Values = Pool.make(Op, {Values, rangeOf(Bound, nullptr)});
  return Values;
}

const Range *Extents::valueOf(const Polynomial &P) {
  if (Code.variesIn(P, Code.Whole))
    return nullptr;
  Cause.reset();
  Facts.clear();
  const Range *Value = rangeOf(P, nullptr);
  return Cause ? nullptr : Value;
}

const Range *Extents::rangeOf(const Polynomial &P, const Node *Loop) {
  if (!P.isExact())
    return unbounded(Reason::TooComplex, "its subscript is too long");
  // An interval that is used twice loses precision, so factor counters out.
  for (const Node *At = Loop; At; At = At->Enclosing) {
    std::optional<Polynomial> Factor =
        At->Counts ? P.factorOf(At->Counts->Id) : std::nullopt;
    if (!Factor || Factor->terms().size() < 2)
      continue;
    Polynomial Own = Polynomial::term({At->Counts->Id});
    return Pool.make(
        Range::Add,
        {Pool.make(Range::Mul, {rangeOf(Own, Loop), rangeOf(*Factor, Loop)}),
         rangeOf(P - *Factor * Own, Loop)});
  }

  return formulaOf(P, Pool, [&](AtomId Id) { return rangeOf(Id, Loop); });
}

const Range *Extents::rangeOf(AtomId Id, const Node *Loop) {
  const Atom &Value = Code.Values[Id];
  hone_range Possible = hone_type(Value.Type);
  switch (Value.Kind) {
  case Atom::Name:
    return rangeOfName(Id, Loop);
  case Atom::Constant:
    return Pool.given({Input::Constant, Value.Named->Name, Value.Named},
                      Possible);
  case Atom::Formula:
    if (Value.Op == Range::Wrap)
      return Pool.make(Range::Wrap, {rangeOf(Value.Operands[0], Loop)},
                       Value.type());
    return Pool.make(Value.Op, {rangeOf(Value.Operands[0], Loop),
                                rangeOf(Value.Operands[1], Loop)});
  case Atom::Unknown:
    unbounded(Reason::UnboundedAccess,
              quoted(U, *Value.Origin) + " is not known on entry");
    return Value.type().Bits <= 16 ? Pool.span(Possible) : Pool.any();
  }
  llvm_unreachable("all kinds are handled");
}

const Range *Extents::rangeOfName(AtomId Id, const Node *Loop) {
  for (; Loop; Loop = Loop->Enclosing)
    if (Loop->Counts && Loop->Counts->Id == Id)
      return rangeOfCounter(*Loop);
  const Atom &Value = Code.Values[Id];
  std::string Name = "'" + Value.Declaration->getNameAsString() + "'";
  if (const VarDecl *Variable = Value.variable()) {
    if (Code.Uses.changesIn(*Variable, Code.Whole) ||
        Code.Uses.mayBeUnset(*Variable, Code.Whole))
      return unbounded(Reason::UnboundedAccess,
                       Name + " is not known on entry");
    if (!Data.isCurrent(*Variable))
      return unbounded(Reason::StaleOnHost,
                       "the device may have another value of " + Name);
  }
  return Pool.given({Input::Value, nameInFront(*Value.Declaration)},
                    hone_type(Value.Type));
}

const Range *Extents::rangeOfCounter(const Node &Loop) {
  const Counter &Counts = *Loop.Counts;
  auto Outside = [&](const Polynomial &P) {
    return rangeOf(P, Loop.Enclosing);
  };
  const Range *Values = Pool.any();
  if (Counts.Least)
    Values = Pool.make(Range::AtLeast, {Values, Outside(*Counts.Least)});
  if (Counts.Most)
    Values = Pool.make(Range::AtMost, {Values, Outside(*Counts.Most)});
  if (Counts.Start && Counts.Stride && !Counts.step())
    Values = Pool.make(
        Range::Both,
        {Values, Pool.make(Range::Counter, {Outside(*Counts.Start),
                                            Outside(*Counts.Stride), Values})});
  Values = narrowed(Values, Polynomial::term({Counts.Id}));
  if (!Values->isBounded())
    unbounded(Reason::UnboundedAccess, "the bounds of the loop over '" +
                                           Counts.Variable->getName() +
                                           "' are not known on entry");
  if (Values->Name.empty())
    Values->Name = Counts.Variable->getNameAsString() + "_range";
  return Values;
}

} // namespace hone::reuse
