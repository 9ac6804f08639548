// Conditions on integers: polynomials that are not negative, joined by and/or.

#ifndef HONE_ANALYSES_RECURSION_FORMULA_H
#define HONE_ANALYSES_RECURSION_FORMULA_H

#include "hone/analyses/Polynomial.h"

#include "llvm/ADT/ArrayRef.h"

namespace hone::recursion {

/// By default it always holds.
struct Formula {
  enum FormulaKind { All, Any, NotNegative } Kind = All;
  Polynomial Value;
  std::vector<Formula> Parts;

  static Formula never() { return {Any}; }
  bool isAlways() const { return Kind == All && Parts.empty(); }
  bool isNever() const { return Kind == Any && Parts.empty(); }

  /// This, with what \p Replacement gives for each test of a polynomial.
  Formula
  map(llvm::function_ref<Formula(const Polynomial &)> Replacement) const;
  /// The polynomials that it tests.
  std::vector<Polynomial> tests() const;
  llvm::ArrayRef<Formula> conjuncts() const {
    return Kind == All ? llvm::ArrayRef(Parts) : llvm::ArrayRef(*this);
  }

  bool operator==(const Formula &) const = default;
};

Formula operator&(Formula A, const Formula &B);
Formula operator|(Formula A, const Formula &B);
Formula operator!(const Formula &A);
inline Formula &operator&=(Formula &A, const Formula &B) {
  return A = std::move(A) & B;
}
inline Formula &operator|=(Formula &A, const Formula &B) {
  return A = std::move(A) | B;
}

Formula atLeast(const Polynomial &A, const Polynomial &B);
Formula equal(const Polynomial &A, const Polynomial &B);
Formula allEqual(llvm::ArrayRef<Polynomial> A, llvm::ArrayRef<Polynomial> B);
/// In lexicographic order. Missing entries count as 0.
Formula precedes(llvm::ArrayRef<Polynomial> A, llvm::ArrayRef<Polynomial> B);

inline Polynomial atom(AtomId Id) { return Polynomial::term({Id}); }
std::vector<Polynomial> atoms(llvm::ArrayRef<AtomId> Ids);
bool isAffine(const Polynomial &P);

} // namespace hone::recursion

#endif
