#include "hone/analyses/recursion/Formula.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone::recursion {

static Formula join(Formula::FormulaKind Kind, Formula A, const Formula &B) {
  Formula Result = A.Kind == Kind ? std::move(A) : Formula{Kind, 0, {A}};
  for (const Formula &Each : B.Kind == Kind ? ArrayRef(B.Parts) : ArrayRef(B))
    if (!is_contained(Result.Parts, Each))
      Result.Parts.push_back(Each);
  for (const Formula &Each : Result.Parts)
    if (Each.Kind != Formula::NotNegative && Each.Parts.empty())
      return Each;
  return Result.Parts.size() == 1 ? Result.Parts.front() : Result;
}

Formula operator&(Formula A, const Formula &B) {
  return join(Formula::All, std::move(A), B);
}

Formula operator|(Formula A, const Formula &B) {
  return join(Formula::Any, std::move(A), B);
}

Formula operator!(const Formula &A) {
  if (A.Kind == Formula::NotNegative)
    return atLeast(-1, A.Value);
  Formula Result{A.Kind == Formula::All ? Formula::Any : Formula::All};
  for (const Formula &Each : A.Parts)
    Result.Parts.push_back(!Each);
  return Result;
}

Formula
Formula::map(function_ref<Formula(const Polynomial &)> Replacement) const {
  if (Kind == NotNegative)
    return Replacement(Value);
  Formula Result{Kind};
  for (const Formula &Each : Parts)
    Result = join(Kind, std::move(Result), Each.map(Replacement));
  return Result;
}

std::vector<Polynomial> Formula::tests() const {
  if (Kind == NotNegative)
    return {Value};
  std::vector<Polynomial> Found;
  for (const Formula &Each : Parts)
    append_range(Found, Each.tests());
  return Found;
}

Formula atLeast(const Polynomial &A, const Polynomial &B) {
  Polynomial Lead = A - B;
  if (std::optional<int64_t> Number = Lead.asNumber())
    return *Number >= 0 ? Formula() : Formula::never();
  return {Formula::NotNegative, std::move(Lead)};
}

Formula equal(const Polynomial &A, const Polynomial &B) {
  return atLeast(A, B) & atLeast(B, A);
}

Formula allEqual(ArrayRef<Polynomial> A, ArrayRef<Polynomial> B) {
  Formula Result;
  for (auto [Left, Right] : zip_longest(A, B))
    Result &= equal(Left.value_or(0), Right.value_or(0));
  return Result;
}

Formula precedes(ArrayRef<Polynomial> A, ArrayRef<Polynomial> B) {
  Formula Result = Formula::never(), SoFarEqual;
  for (auto [Left, Right] : zip_longest(A, B)) {
    Result |= SoFarEqual & !atLeast(Left.value_or(0), Right.value_or(0));
    SoFarEqual &= equal(Left.value_or(0), Right.value_or(0));
  }
  return Result;
}

std::vector<Polynomial> atoms(ArrayRef<AtomId> Ids) {
  std::vector<Polynomial> Result;
  transform(Ids, std::back_inserter(Result), atom);
  return Result;
}

bool isAffine(const Polynomial &P) {
  return P.isExact() && all_of(P.terms(), [](const auto &Term) {
           return Term.first.size() <= 1;
         });
}

} // namespace hone::recursion
