// Polynomials in isl. An atom is a parameter unless a subclass defines it.
//
// Once the budget is spent, isl returns null and its questions fail. So
// whatever counts as proof must be a question that came out true.

#ifndef HONE_ANALYSES_SYMBOLIC_SOLVER_H
#define HONE_ANALYSES_SYMBOLIC_SOLVER_H

#include "hone/analyses/Polynomial.h"

#include <isl/isl-noexceptions.h>

namespace hone {

inline bool isEmpty(const isl::set &Set) { return Set.is_empty().is_true(); }

/// The value of \p Key in \p Cache, where a failure does not stay.
template <typename Map, typename Function>
typename Map::mapped_type cached(Map &Cache, const typename Map::key_type &Key,
                                 Function Derive) {
  if (auto Known = Cache.find(Key); Known != Cache.end())
    return Known->second;
  typename Map::mapped_type Derived = Derive();
  if (!Derived.is_null())
    Cache.try_emplace(Key, Derived);
  return Derived;
}

class Solver {
public:
  Solver();
  virtual ~Solver() = default;

  isl::ctx context() const { return Context.get(); }
  /// Allows so many more operations. isl counts those, not time, so that
  /// verdicts repeat.
  void limitTo(unsigned long Operations);
  bool isSpent() const { return everything().is_null(); }

  isl::set everything() const {
    return isl::set::universe(isl::space::unit(context()));
  }
  isl::set nothing() const {
    return isl::set::empty(isl::space::unit(context()));
  }

  virtual isl::id idOf(AtomId Id);
  static AtomId atomOf(llvm::StringRef Parameter);
  llvm::SmallVector<AtomId> symbolsIn(const isl::set &Set) const;
  isl::pw_aff valueOf(const Polynomial &P);
  isl::set notNegative(const Polynomial &P);

protected:
  /// Of one atom or a product of several. May be null.
  virtual isl::pw_aff termOf(const Monomial &Factors) = 0;
  isl::pw_aff parameter(AtomId Id);

private:
  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> Context;
  std::map<AtomId, isl::id> Ids;
  std::map<Polynomial, isl::pw_aff> Values;
};

} // namespace hone

#endif
