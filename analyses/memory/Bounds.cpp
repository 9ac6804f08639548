#include "memory/Bounds.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace hone {

Facts operator+(Facts A, const Facts &B) {
  A.insert(B.begin(), B.end());
  return A;
}

const Range *Bounds::of(Polynomial P, const Facts &Holding) {
  if (!P.isExact())
    return Pool.any();
  return ofTerms(withSums(std::move(P), Holding), Holding);
}

Polynomial Bounds::asAddress(Polynomial Offset) const {
  for (AtomId Id : Offset.atoms()) {
    const Atom &Part = Known[Id];
    std::optional<Polynomial> Factor = Offset.factorOf(Id);
    if (Factor && Part.Kind == Atom::Wrapped && Part.Name.empty() &&
        Part.Type == IntegerType{64, true})
      Offset = Offset + *Factor * (Part.Operands[0] - Polynomial::term({Id}));
  }
  return Offset;
}

/// Replaces each multiple of a sum that a fact bounds by that sum's atom.
Polynomial Bounds::withSums(Polynomial P, const Facts &Holding) {
  std::vector<AtomId> Sums;
  for (const Fact *Each : Holding)
    if (Known[Each->Subject].Kind == Atom::Sum &&
        !InProgress.contains(Each->Subject))
      Sums.push_back(Each->Subject);
  stable_sort(Sums, [&](AtomId A, AtomId B) {
    return Known[A].Operands[0].terms().size() >
           Known[B].Operands[0].terms().size();
  });
  for (AtomId Id : Sums) {
    const Polynomial &Sum = Known[Id].Operands[0];
    const auto &[Lead, LeadCoefficient] = *Sum.terms().rbegin();
    for (const Polynomial Before = P;
         const auto &[Atoms, Coefficient] : Before.terms()) {
      std::optional<Monomial> Quotient = divide(Atoms, Lead);
      if (!Quotient)
        continue;
      Polynomial Times =
          Polynomial::term(*Quotient, Coefficient / LeadCoefficient);
      Polynomial Multiple = Times * Sum;
      Polynomial Replaced = P - Multiple + Times * Polynomial::term({Id});
      if (Replaced.isExact() && all_of(Multiple.terms(), [&](const auto &Term) {
            return P.coefficientOf(Term.first) == Term.second;
          }))
        P = Replaced;
    }
  }
  return P;
}

// `i * n - i` is bounded as `i * (n - 1)`: each use of a varying atom widens an
// interval, while fixed ones are single values.
const Range *Bounds::ofTerms(const Polynomial &P, const Facts &Holding) {
  std::map<Monomial, Polynomial> Groups;
  bool IsFixed = Known.varying(P) == 0;
  for (const auto &[Atoms, Coefficient] : P.terms()) {
    Monomial Varying, Fixed;
    for (AtomId Id : Atoms)
      (IsFixed || Known[Id].Rank ? Varying : Fixed).push_back(Id);
    Groups[Varying] = Groups[Varying] + Polynomial::term(Fixed, Coefficient);
  }

  const Range *Added = Pool.number(0);
  SmallVector<const Range *> Subtracted;
  auto AddGroup = [&](const Monomial &Atoms, const Polynomial &Factor) {
    bool Negative =
        all_of(Factor.terms(), [](auto &T) { return T.second < 0; });
    Polynomial Size = Negative ? -Factor : Factor;
    const Range *Term = Pool.number(1);
    for (AtomId Id : reverse(Atoms))
      Term = make(Range::Mul, {Term, ofAtom(Id, Holding)});
    std::optional<int64_t> Number = Size.asNumber();
    Term = make(Range::Mul,
                {Term, Number ? Pool.number(*Number) : ofTerms(Size, Holding)});
    if (Negative)
      Subtracted.push_back(Term);
    else
      Added = make(Range::Add, {Added, Term});
  };
  // Rows before columns, and the fixed part last, as people write subscripts.
  for (bool Scaled : {true, false})
    for (const auto &[Atoms, Factor] : Groups)
      if (!Atoms.empty() && (Factor != 1 || Atoms.size() > 1) == Scaled)
        AddGroup(Atoms, Factor);
  if (auto Fixed = Groups.find({}); Fixed != Groups.end())
    AddGroup({}, Fixed->second);
  for (const Range *Term : Subtracted)
    Added = Added->isNumber(0) ? make(Range::Neg, Term)
                               : make(Range::Sub, {Added, Term});
  return Added;
}

const Range *Bounds::ofAtom(AtomId Id, const Facts &Holding) {
  const Atom &Part = Known[Id];
  std::pair<AtomId, std::vector<const Fact *>> Key{Id, {}};
  if (Part.Rank)
    Key.second.assign(Holding.begin(), Holding.end());
  if (auto Cached = Cache.find(Key); Cached != Cache.end())
    return Cached->second;
  if (Budget == 0 || !InProgress.insert(Id).second)
    return make(Range::Wrap, Pool.any(), Part.Type);
  --Budget;

  const Range *Result =
      Part.Kind == Atom::Counter
          ? ofCounter(Id, Holding)
          : constrain(unconstrained(Id, Holding), Id, Holding);
  InProgress.erase(Id);
  if (Result->Name.empty() && !Result->Operands.empty())
    Result->Name = Part.Name;
  return Cache[Key] = Result;
}

const Range *Bounds::unconstrained(AtomId Id, const Facts &Holding) {
  const Atom &Part = Known[Id];
  switch (Part.Kind) {
  case Atom::Given:
    return Part.Input;
  case Atom::Wrapped:
    return make(Range::Wrap, of(Part.Operands[0], Holding), Part.Type);
  case Atom::Sum:
    return of(Part.Operands[0], Holding);
  case Atom::Operation:
    return make(Part.Op, map_to_vector(Part.Operands, [&](const Polynomial &P) {
                  return of(P, Holding);
                }));
  case Atom::Merge: {
    const Range *Result = Pool.none();
    for (auto [Number, Choice] : enumerate(Part.Operands))
      // Using a variable that was never set is undefined.
      if (!isa<UndefValue>(
              Part.Source->getOperand(Number + isa<SelectInst>(Part.Source))))
        Result = make(
            Range::Either,
            {Result,
             of(Choice, Holding + Branches.forChoice(*Part.Source, Number))});
    return Result;
  }
  case Atom::Counter:
  case Atom::Unknown:
    break;
  }
  return make(Range::Wrap, Pool.any(), Part.Type);
}

const Range *Bounds::constrain(const Range *Values, AtomId Id,
                               const Facts &Holding) {
  SmallVector<const Fact *> About;
  copy_if(Holding, std::back_inserter(About),
          [&](const Fact *Each) { return Each->Subject == Id; });
  // A hole matters only at an end, and a conversion is judged on what is left.
  stable_sort(About, [](const Fact *A, const Fact *B) {
    auto Order = [](const Fact *F) {
      return std::tuple(F->NotEqual, F->Through.has_value(), F->Factor != 1);
    };
    return Order(A) < Order(B);
  });
  for (const Fact *Each : About) {
    const Range *Narrowed = narrow(Values, *Each, Holding);
    const Range *Doubt = Each->Through
                             ? overflowOf(*Each->Through, Id, Values, Holding)
                             : Pool.none();
    Values = Doubt == Pool.none()
                 ? Narrowed
                 : make(Range::Both,
                        {Values, make(Range::Either, {Narrowed, Doubt})});
  }
  return Values;
}

const Range *Bounds::narrow(const Range *Values, const Fact &By,
                            const Facts &Holding) {
  bool IsUnit = By.Factor == 1 || By.Factor == -1;
  Polynomial Limit = -By.Factor * By.Rest;
  if (By.NotEqual)
    return IsUnit ? make(Range::Except, {Values, of(Limit, Holding)}) : Values;
  if (!IsUnit)
    return make(Range::Both,
                {Values, make(Range::Solve,
                              {of(By.Factor, Holding), of(By.Rest, Holding)})});
  if (By.Factor == 1)
    return make(Range::AtLeast, {Values, of(Limit, Holding)});
  if (Limit.coefficientOf({}) < 0)
    return make(Range::Below, {Values, of(Limit + 1, Holding)});
  return make(Range::AtMost, {Values, of(Limit, Holding)});
}

/// Empty if \p Conversion changes nothing while \p Id is among \p Values.
const Range *Bounds::overflowOf(AtomId Conversion, AtomId Id,
                                const Range *Values, const Facts &Holding) {
  Polynomial Subject = Known[Id].Kind == Atom::Sum ? Known[Id].Operands[0]
                                                   : Polynomial::term({Id});
  const Polynomial &Converted = Known[Conversion].Operands[0];
  Polynomial Factor = Converted.factorOf(Id).value_or(0);
  if (Factor == 0)
    Factor = Converted.coefficientOf(Subject.terms().rbegin()->first);
  const Range *Whole =
      make(Range::Add, {make(Range::Mul, {Values, of(Factor, Holding)}),
                        of(Converted - Factor * Subject, Holding)});
  return make(Range::Overflow, Whole, Known[Conversion].Type);
}

} // namespace hone
