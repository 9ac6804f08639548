// Formulas in isl and back. Every atom that is not derived is a parameter.
//
// Once the budget is spent, isl returns null and its questions fail. So
// whatever counts as proof must be a question that came out true.

#ifndef HONE_ANALYSES_RECURSION_PROOF_SOLVER_H
#define HONE_ANALYSES_RECURSION_PROOF_SOLVER_H

#include "hone/analyses/recursion/Solution.h"

#include <isl/isl-noexceptions.h>

namespace hone::recursion {

inline bool isEmpty(const isl::set &Set) { return Set.is_empty().is_true(); }

class Solver {
public:
  /// For one model: its proof, its order and its loops. isl counts operations,
  /// not time, so that verdicts repeat.
  static constexpr unsigned long Budget = 1'000'000;

  explicit Solver(Symbols &Known);

  isl::ctx context() const { return Context.get(); }
  bool isSpent() const { return everything().is_null(); }
  isl::set everything() const {
    return isl::set::universe(isl::space::unit(context()));
  }
  isl::set nothing() const {
    return isl::set::empty(isl::space::unit(context()));
  }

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
  isl::id idOf(AtomId Id);
  isl::pw_aff valueOf(const Polynomial &P);
  Polynomial polynomialOf(const isl::aff &Whole);

  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> Context;
  std::map<AtomId, isl::id> Ids;
};

} // namespace hone::recursion

#endif
