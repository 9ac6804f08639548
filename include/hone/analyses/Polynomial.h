// Polynomials with integer coefficients over numbered atoms.

#ifndef HONE_ANALYSES_POLYNOMIAL_H
#define HONE_ANALYSES_POLYNOMIAL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

namespace hone {

using AtomId = unsigned;

/// Sorted, with repeats for powers.
using Monomial = llvm::SmallVector<AtomId, 2>;

class Polynomial {
public:
  /// Sorted by monomial. No coefficient is 0.
  using TermList = llvm::SmallVector<std::pair<Monomial, int64_t>, 2>;

  Polynomial(int64_t Number = 0) {
    if (Number != 0)
      addTerm({}, Number);
  }
  static Polynomial term(Monomial Atoms, int64_t Coefficient = 1);

  const TermList &terms() const { return Terms; }
  int64_t coefficientOf(const Monomial &Atoms) const;
  std::optional<int64_t> asNumber() const;
  /// This minus \p Other, if that is a number.
  std::optional<int64_t> leadOver(const Polynomial &Other) const;
  std::optional<AtomId> asAtom() const;
  std::vector<AtomId> atoms() const;

  /// False once a coefficient has overflowed or the terms have grown too many.
  /// Such a polynomial stands for an unknown value, as does all made from it.
  bool isExact() const { return Exact; }

  static Polynomial inexact();

  /// This, with each atom replaced by what \p Replacement gives for it.
  Polynomial
  substitute(llvm::function_ref<Polynomial(AtomId)> Replacement) const;
  /// The terms for which \p Keep holds.
  Polynomial where(llvm::function_ref<bool(const Monomial &)> Keep) const;
  /// F such that this is F * Atom + (terms without Atom), if F has no Atom.
  std::optional<Polynomial> factorOf(AtomId Atom) const;

  friend Polynomial operator+(Polynomial A, const Polynomial &B);
  friend Polynomial operator*(const Polynomial &A, const Polynomial &B);
  friend Polynomial operator-(Polynomial A);
  friend Polynomial operator-(const Polynomial &A, const Polynomial &B) {
    return A + -B;
  }
  bool operator==(const Polynomial &) const = default;
  std::strong_ordering operator<=>(const Polynomial &Other) const;

private:
  void addTerm(const Monomial &Atoms, int64_t Coefficient);

  TermList Terms;
  bool Exact = true;
};

/// A quotient Q such that Whole - Q * Part has no term that the highest term of
/// Part divides. Numbers are divided with a remainder, towards zero.
Polynomial quotient(Polynomial Whole, const Polynomial &Part);

/// Whole / Part, if Part divides Whole.
std::optional<Monomial> divide(const Monomial &Whole, const Monomial &Part);

} // namespace hone

#endif
