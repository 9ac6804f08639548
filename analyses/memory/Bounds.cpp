#include "memory/Bounds.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace hone {

using model::Term;

const Range *Bounds::of(Polynomial P, const Facts &Holding) {
  if (!P.isExact())
    return Pool.any();
  return ofTerms(withSums(std::move(P), Holding), Holding);
}

/// Replaces each multiple of a sum that a fact bounds by that sum's atom.
Polynomial Bounds::withSums(Polynomial P, const Facts &Holding) {
  std::vector<AtomId> Sums;
  for (const Fact *Each : Holding)
    if (Known[Each->Subject].Kind == Term::Sum &&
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
  bool IsFixed = Branches.varying(P) == 0;
  for (const auto &[Atoms, Coefficient] : P.terms()) {
    Monomial Varying, Fixed;
    for (AtomId Id : Atoms)
      (IsFixed || Branches.rankOf(Id) ? Varying : Fixed).push_back(Id);
    Groups[Varying] = Groups[Varying] + Polynomial::term(Fixed, Coefficient);
  }

  const Range *Added = Pool.number(0);
  SmallVector<const Range *> Subtracted;
  auto AddGroup = [&](const Monomial &Atoms, const Polynomial &Factor) {
    bool Negative =
        all_of(Factor.terms(), [](auto &T) { return T.second < 0; });
    Polynomial Size = Negative ? -Factor : Factor;
    const Range *Product = Pool.number(1);
    for (AtomId Id : reverse(Atoms))
      Product = make(Range::Mul, {Product, ofAtom(Id, Holding)});
    std::optional<int64_t> Number = Size.asNumber();
    Product = make(Range::Mul, {Product, Number ? Pool.number(*Number)
                                                : ofTerms(Size, Holding)});
    if (Negative)
      Subtracted.push_back(Product);
    else
      Added = make(Range::Add, {Added, Product});
  };
  // Rows before columns, and the fixed part last, as people write subscripts.
  for (bool Scaled : {true, false})
    for (const auto &[Atoms, Factor] : Groups)
      if (!Atoms.empty() && (Factor != 1 || Atoms.size() > 1) == Scaled)
        AddGroup(Atoms, Factor);
  if (auto Fixed = Groups.find({}); Fixed != Groups.end())
    AddGroup({}, Fixed->second);
  for (const Range *Product : Subtracted)
    Added = Added->isNumber(0) ? make(Range::Neg, Product)
                               : make(Range::Sub, {Added, Product});
  return Added;
}

const Range *Bounds::anyOf(const Term &Value) {
  return Value.Type.Bits ? make(Range::Wrap, Pool.any(), Value.Type)
                         : Pool.any();
}

Facts Bounds::forChoice(const Term &Choice, size_t Number,
                        const Facts &Holding) {
  return Holding + Branches.at({Choice.Loop, Choice.Guards[Number]});
}

const Range *Bounds::ofAtom(AtomId Id, const Facts &Holding) {
  const Term &Part = Known[Id];
  std::pair<AtomId, std::vector<const Fact *>> Key{Id, {}};
  if (Branches.rankOf(Id))
    Key.second.assign(Holding.begin(), Holding.end());
  if (auto Cached = Cache.find(Key); Cached != Cache.end())
    return Cached->second;
  if (Budget == 0 || !InProgress.insert(Id).second)
    return anyOf(Part);
  --Budget;

  const Range *Result =
      Part.Kind == Term::Counter
          ? ofCounter(Id, Holding)
          : constrain(unconstrained(Id, Holding), Id, Holding);
  InProgress.erase(Id);
  if (Result->Name.empty() && !Result->Operands.empty() &&
      Part.Kind != Term::Geometry)
    Result->Name = Part.Name;
  return Cache[Key] = Result;
}

const Range *Bounds::unconstrained(AtomId Id, const Facts &Holding) {
  const Term &Part = Known[Id];
  if (const Range *Given = Entry.givenFor(Id))
    return Given;
  if (Part.Kind == Term::Sum)
    return of(Part.Operands[0], Holding);
  if (std::optional<Range::Operation> Op = Part.bound())
    return make(
        *Op,
        map_to_vector(Part.Operands,
                      [&](const Polynomial &P) { return of(P, Holding); }),
        Part.Kind == Term::Wrap ? Part.Type : IntegerType());
  if (Part.Kind != Term::Choice) {
    const Range *Scanned = Entry.scanOf(Id);
    return Scanned ? Scanned : anyOf(Part);
  }
  const Range *Result = Pool.none();
  for (size_t Number = 0; Number < Part.Guards.size(); ++Number)
    Result = make(
        Range::Either,
        {Result, of(Part.Operands[Number], forChoice(Part, Number, Holding))});
  return Result;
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
  Polynomial Subject = Known[Id].Kind == Term::Sum ? Known[Id].Operands[0]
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
