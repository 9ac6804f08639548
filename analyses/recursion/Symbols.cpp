#include "hone/analyses/recursion/Symbols.h"

#include <cmath>

using namespace llvm;

namespace hone::recursion {

Substitution substitutionOf(ArrayRef<AtomId> From, ArrayRef<Polynomial> To) {
  Substitution Result;
  for (auto [Id, Value] : zip_equal(From, To))
    Result[Id] = Value;
  return Result;
}

AtomId Symbols::add(Symbol New) {
  All.push_back(std::move(New));
  return All.size() - 1;
}

AtomId Symbols::given(Symbol New) {
  auto Same = find_if(All, [&](const Symbol &Each) {
    return Each.Kind == Symbol::Given && Each.Name == New.Name &&
           Each.Variable == New.Variable && Each.Today == New.Today;
  });
  return Same == All.end() ? add(std::move(New)) : Same - All.begin();
}

size_t Symbols::sizeOf(const Polynomial &P) const {
  size_t Size = 0;
  for (AtomId Id : P.atoms())
    Size += All[Id].Size;
  return Size;
}

AtomId Symbols::derive(Symbol New) {
  for (const Polynomial &Each :
       concat<const Polynomial>(New.Operands, New.Test.tests()))
    New.Size += sizeOf(Each);
  auto Same = find_if(All, [&](const Symbol &Each) {
    return Each.Kind == New.Kind && Each.Operands == New.Operands &&
           Each.Test == New.Test;
  });
  return Same == All.end() ? add(std::move(New)) : Same - All.begin();
}

std::vector<AtomId> Symbols::scratch(size_t Count) {
  std::vector<AtomId> Result(Count);
  for (AtomId &Each : Result)
    Each = add({Symbol::Counter});
  return Result;
}

Polynomial Symbols::divide(Symbol::SymbolKind Kind, const Polynomial &Dividend,
                           int64_t Divisor) {
  bool IsRemainder = Kind == Symbol::Remainder;
  if (std::optional<int64_t> Number = Dividend.asNumber())
    return IsRemainder ? mod(*Number, Divisor)
                       : divideFloorSigned(*Number, Divisor);
  if (Polynomial Exact = quotient(Dividend, Divisor);
      Exact * Divisor == Dividend)
    return IsRemainder ? 0 : Exact;
  return atom(derive({.Kind = Kind, .Operands = {Dividend, Divisor}}));
}

Polynomial Symbols::choose(const Formula &Test, const Polynomial &Then,
                           const Polynomial &Else) {
  if (Test.isAlways() || Test.isNever() || Then == Else)
    return Test.isNever() ? Else : Then;
  return atom(
      derive({.Kind = Symbol::Choice, .Operands = {Then, Else}, .Test = Test}));
}

Polynomial Symbols::substitute(const Polynomial &P, const Substitution &With) {
  return P.substitute([&](AtomId Id) {
    if (auto Found = With.find(Id); Found != With.end())
      return Found->second;
    const Symbol &Model = All[Id];
    if (!Model.isDerived())
      return atom(Id);
    std::vector<Polynomial> Operands =
        substitute(ArrayRef(Model.Operands), With);
    return Model.Kind == Symbol::Choice
               ? choose(substitute(Model.Test, With), Operands[0], Operands[1])
               : divide(Model.Kind, Operands[0], *Operands[1].asNumber());
  });
}

Formula Symbols::substitute(const Formula &F, const Substitution &With) {
  return F.map(
      [&](const Polynomial &P) { return atLeast(substitute(P, With), 0); });
}

std::vector<Polynomial> Symbols::substitute(ArrayRef<Polynomial> Many,
                                            const Substitution &With) {
  std::vector<Polynomial> Result;
  for (const Polynomial &Each : Many)
    Result.push_back(substitute(Each, With));
  return Result;
}

std::set<AtomId> Symbols::leavesOf(const Polynomial &P) const {
  std::set<AtomId> Found;
  for (AtomId Id : P.atoms()) {
    if (!All[Id].isDerived())
      Found.insert(Id);
    for (const Polynomial &Operand : All[Id].Operands)
      Found.merge(leavesOf(Operand));
    Found.merge(leavesOf(All[Id].Test));
  }
  return Found;
}

std::set<AtomId> Symbols::leavesOf(const Formula &F) const {
  std::set<AtomId> Found;
  for (const Polynomial &Each : F.tests())
    Found.merge(leavesOf(Each));
  return Found;
}

bool Symbols::isFixed(const Polynomial &P) const {
  return all_of(leavesOf(P),
                [&](AtomId Id) { return All[Id].Kind == Symbol::Given; });
}

// A formula has no negation, so it only grows when a test becomes true.
Formula Symbols::possibly(const Formula &F) const {
  return F.map([&](const Polynomial &P) {
    return mentions(P, Symbol::Data) ? Formula() : atLeast(P, 0);
  });
}

std::set<Monomial> Symbols::stridesOf(const Polynomial &P) const {
  std::set<Monomial> Strides{{}};
  for (const Monomial &Factors : make_first_range(P.terms())) {
    Monomial Fixed, Rows;
    copy_if(Factors, std::back_inserter(Fixed),
            [&](AtomId Id) { return isFixed(atom(Id)); });
    copy_if(Factors, std::back_inserter(Rows),
            [&](AtomId Id) { return All[Id].IsRowLength; });
    Strides.insert(Fixed == Factors ? Rows : Fixed);
  }
  return Strides;
}

std::map<Monomial, Polynomial>
Symbols::byStride(const Polynomial &P,
                  const std::set<Monomial> &Strides) const {
  std::map<Monomial, Polynomial> Result;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    Monomial Best = Factors, Rest;
    bool IsFound = false;
    for (const Monomial &Stride : Strides)
      if (std::optional<Monomial> Left = hone::divide(Factors, Stride);
          Left && Left->size() <= 1 &&
          (!IsFound || Stride.size() > Best.size())) {
        std::tie(Best, Rest) = std::pair(Stride, *Left);
        IsFound = true;
      }
    Result[Best] = Result[Best] + Polynomial::term(Rest, Coefficient);
  }
  return Result;
}

// Traces only suggest, so their arithmetic may wrap.
int64_t Symbols::evaluate(const Polynomial &P, ArrayRef<int64_t> Values) const {
  auto ValueOf = [&](AtomId Id) -> int64_t {
    const Symbol &Model = All[Id];
    if (!Model.isDerived())
      return Values[Id];
    if (Model.Kind == Symbol::Choice)
      return evaluate(Model.Operands[!evaluate(Model.Test, Values)], Values);
    int64_t Dividend = evaluate(Model.Operands[0], Values);
    int64_t Divisor = *Model.Operands[1].asNumber();
    return Model.Kind == Symbol::Remainder
               ? mod(Dividend, Divisor)
               : divideFloorSigned(Dividend, Divisor);
  };
  uint64_t Sum = 0;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    uint64_t Product = Coefficient;
    for (AtomId Id : Factors)
      Product *= ValueOf(Id);
    Sum += Product;
  }
  return Sum;
}

bool Symbols::evaluate(const Formula &F, ArrayRef<int64_t> Values) const {
  if (F.Kind == Formula::NotNegative)
    return evaluate(F.Value, Values) >= 0;
  auto Holds = [&](const Formula &Part) { return evaluate(Part, Values); };
  return F.Kind == Formula::All ? all_of(F.Parts, Holds)
                                : any_of(F.Parts, Holds);
}

double Symbols::magnitudeOf(const Polynomial &P) const {
  auto MagnitudeOf = [&](const Symbol &Model) {
    if (Model.Kind == Symbol::Given)
      return std::ldexp(1, std::min(Model.Type.Bits, WideBits));
    double Most = Model.Magnitude;
    for (const Polynomial &Each : Model.Operands)
      Most = std::max(Most, magnitudeOf(Each));
    for (const Polynomial &Each : Model.Test.tests())
      Most = std::max(Most, magnitudeOf(Each));
    return Most;
  };
  double Sum = P.isExact() ? 0 : HUGE_VAL;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    double Product = std::fabs(double(Coefficient));
    for (AtomId Id : Factors)
      Product *= MagnitudeOf(All[Id]);
    Sum += Product;
  }
  return Sum;
}

} // namespace hone::recursion
