// Formulas in isl and back.

#ifndef HONE_ANALYSES_RECURSION_PROOF_SOLVER_H
#define HONE_ANALYSES_RECURSION_PROOF_SOLVER_H

#include "hone/analyses/recursion/Solution.h"

#include "symbolic/Solver.h"

namespace hone::recursion {

class Solver final : public hone::Solver {
public:
  /// For one model: its proof, its order and  its loops.
  static constexpr unsigned long Budget = 1'000'000;

  explicit Solver(Symbols &Known) : Known(Known) { limitTo(Budget); }

  /// Null unless \p F is affine.
  isl::set operator()(const Formula &F);
  /// \p Set for some values of all but the givens and \p Kept.
  isl::set project(isl::set Set, llvm::ArrayRef<AtomId> Kept = {}) const;
  /// The values that the givens met so far can have.
  isl::set typed();
  /// \p Set with \p Ids as its dimensions.
  isl::set tupleOf(const isl::set &Set, llvm::ArrayRef<AtomId> Ids);
  isl::multi_id namesOf(llvm::ArrayRef<AtomId> Ids,
                        const char *Tuple = nullptr);

  /// The values of \p Parts, each in its set. Right only where there are any.
  std::optional<Interval>
  rangeOf(llvm::ArrayRef<std::pair<Polynomial, isl::set>> Parts,
          const isl::set &Assumed);
  /// \p Set as alternatives, each a list of polynomials that are not negative.
  std::optional<std::vector<std::vector<Polynomial>>>
  alternativesOf(const isl::set &Set);

  /// \p Iterators gives what the names of generated loops stand for.
  Polynomial
  polynomialOf(const isl::ast_expr &E,
               const std::map<std::string, Polynomial> &Iterators = {});
  Formula formulaOf(const isl::ast_expr &E,
                    const std::map<std::string, Polynomial> &Iterators = {});

  Symbols &Known;
  std::set<AtomId> Givens; ///< Those met so far.

private:
  isl::id idOf(AtomId Id) override;
  isl::pw_aff termOf(const Monomial &Factors) override;
  Polynomial polynomialOf(const isl::aff &Whole);
};

} // namespace hone::recursion

#endif
