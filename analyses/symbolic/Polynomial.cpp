#include "hone/analyses/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hone {

constexpr size_t MaxTerms = 48;
constexpr size_t MaxDegree = 8;
constexpr int64_t MaxCoefficient = int64_t(1) << 60;

Polynomial Polynomial::term(Monomial Atoms, int64_t Coefficient) {
  llvm::sort(Atoms);
  Polynomial Result;
  Result.addTerm(Atoms, Coefficient);
  return Result;
}

void Polynomial::addTerm(const Monomial &Atoms, int64_t Coefficient) {
  auto *At = llvm::partition_point(
      Terms, [&](const auto &Each) { return Each.first < Atoms; });
  if (At == Terms.end() || At->first != Atoms)
    At = Terms.insert(At, {Atoms, 0});
  int64_t &Sum = At->second;
  if (llvm::AddOverflow(Sum, Coefficient, Sum) || Sum > MaxCoefficient ||
      Sum < -MaxCoefficient || Terms.size() > MaxTerms ||
      Atoms.size() > MaxDegree)
    Exact = false;
  if (!Exact)
    Terms.clear();
  else if (Sum == 0)
    Terms.erase(At);
}

int64_t Polynomial::coefficientOf(const Monomial &Atoms) const {
  const auto *Found = llvm::find_if(
      Terms, [&](const auto &Each) { return Each.first == Atoms; });
  return Found == Terms.end() ? 0 : Found->second;
}

std::optional<int64_t> Polynomial::asNumber() const {
  if (!Exact || (!Terms.empty() && !Terms.back().first.empty()))
    return std::nullopt;
  return Terms.empty() ? 0 : Terms.front().second;
}

std::optional<int64_t> Polynomial::leadOver(const Polynomial &Other) const {
  auto Varying = [](const Polynomial &P) {
    return llvm::ArrayRef(P.Terms).drop_while(
        [](const auto &Each) { return Each.first.empty(); });
  };
  if (!Exact || !Other.Exact || Varying(*this) != Varying(Other))
    return std::nullopt;
  return coefficientOf({}) - Other.coefficientOf({});
}

std::strong_ordering Polynomial::operator<=>(const Polynomial &Other) const {
  if (auto Order = std::pair(Exact, Terms.size()) <=>
                   std::pair(Other.Exact, Other.Terms.size());
      Order != 0)
    return Order;
  for (auto [Own, Others] : llvm::zip(Terms, Other.Terms)) {
    if (Own.second != Others.second)
      return Own.second <=> Others.second;
    if (Own.first != Others.first)
      return Own.first < Others.first ? std::strong_ordering::less
                                      : std::strong_ordering::greater;
  }
  return std::strong_ordering::equal;
}

std::optional<AtomId> Polynomial::asAtom() const {
  if (Terms.size() != 1 || Terms.begin()->second != 1 ||
      Terms.begin()->first.size() != 1)
    return std::nullopt;
  return Terms.begin()->first.front();
}

std::vector<AtomId> Polynomial::atoms() const {
  std::vector<AtomId> All;
  for (const auto &[Atoms, Coefficient] : Terms)
    llvm::append_range(All, Atoms);
  llvm::sort(All);
  All.erase(llvm::unique(All), All.end());
  return All;
}

Polynomial
Polynomial::where(llvm::function_ref<bool(const Monomial &)> Keep) const {
  Polynomial Result = *this;
  llvm::erase_if(Result.Terms, [&](const auto &T) { return !Keep(T.first); });
  return Result;
}

std::optional<Polynomial> Polynomial::factorOf(AtomId Atom) const {
  Polynomial Factor;
  for (const auto &[Atoms, Coefficient] : Terms) {
    std::optional<Monomial> Rest = divide(Atoms, {Atom});
    if (Rest && llvm::is_contained(*Rest, Atom))
      return std::nullopt;
    if (Rest)
      Factor.addTerm(*Rest, Coefficient);
  }
  return Factor;
}

Polynomial operator+(Polynomial A, const Polynomial &B) {
  if (!B.Exact)
    return B;
  for (const auto &[Atoms, Coefficient] : B.Terms)
    A.addTerm(Atoms, Coefficient);
  return A;
}

Polynomial operator-(Polynomial A) {
  for (auto &[Atoms, Coefficient] : A.Terms)
    Coefficient = -Coefficient;
  return A;
}

Polynomial operator*(const Polynomial &A, const Polynomial &B) {
  Polynomial Product;
  Product.Exact = A.Exact && B.Exact;
  for (const auto &[Left, X] : A.Terms)
    for (const auto &[Right, Y] : B.Terms) {
      Monomial Atoms;
      std::ranges::merge(Left, Right, std::back_inserter(Atoms));
      int64_t Coefficient = 0;
      Product.Exact &= !llvm::MulOverflow(X, Y, Coefficient);
      Product.addTerm(Atoms, Coefficient);
    }
  return Product;
}

Polynomial Polynomial::inexact() {
  Polynomial Result;
  Result.Exact = false;
  return Result;
}

Polynomial Polynomial::substitute(
    llvm::function_ref<Polynomial(AtomId)> Replacement) const {
  Polynomial Result = Exact ? 0 : inexact();
  for (const auto &[Atoms, Coefficient] : Terms) {
    Polynomial Product = Coefficient;
    for (AtomId Id : Atoms)
      Product = Product * Replacement(Id);
    Result = std::move(Result) + Product;
  }
  return Result;
}

Polynomial quotient(Polynomial Whole, const Polynomial &Part) {
  auto IsLower = [](const auto &A, const auto &B) {
    return A.first.size() != B.first.size() ? A.first.size() < B.first.size()
                                            : A.first < B.first;
  };
  Polynomial Result;
  if (Part.terms().empty())
    return Result;
  const auto &[Lead, LeadCoefficient] =
      *llvm::max_element(Part.terms(), IsLower);
  // Each round removes the highest term and adds only lower ones.
  while (!Whole.terms().empty()) {
    auto [Atoms, Coefficient] = *llvm::max_element(Whole.terms(), IsLower);
    std::optional<Monomial> Rest = divide(Atoms, Lead);
    if (Rest && (Atoms.empty() || Coefficient % LeadCoefficient == 0)) {
      Polynomial Times = Polynomial::term(*Rest, Coefficient / LeadCoefficient);
      Result = Result + Times;
      Whole = Whole - Times * Part;
    }
    Whole = Whole.where([&](const Monomial &Each) { return Each != Atoms; });
  }
  return Result;
}

std::optional<Monomial> divide(const Monomial &Whole, const Monomial &Part) {
  if (!std::ranges::includes(Whole, Part))
    return std::nullopt;
  Monomial Rest;
  std::ranges::set_difference(Whole, Part, std::back_inserter(Rest));
  return Rest;
}

} // namespace hone
