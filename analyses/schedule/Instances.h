// The statement instances of a nest in isl, and the dependences between them.
//
// Counters are parameters of the sets. In a pair of instances, those of the
// second are primed.

#ifndef HONE_ANALYSES_SCHEDULE_INSTANCES_H
#define HONE_ANALYSES_SCHEDULE_INSTANCES_H

#include "hone/analyses/schedule/AffineNest.h"
#include "symbolic/Solver.h"

namespace hone::schedule {

/// Pairs of instances that access one element, of which one writes it. The
/// first of each pair comes first in the original.
struct Dependence {
  int From, To, Array;
  /// How many outer loops are in the same iteration for both.
  size_t Level;
  isl::set Pairs;
};

class Instances final : public Solver {
public:
  explicit Instances(const AffineNest &Nest);

  const AffineNest &Nest;

  AtomId newAtom() { return NextAtom++; }

  isl::set where(const Constraints &All);
  isl::set where(const Test &Any);
  isl::set equal(const Polynomial &A, const Polynomial &B);
  Constraints boundsOf(int Loop) const;
  isl::set domainOf(const Position &At);

  Polynomial primed(const Polynomial &P) const;
  isl::set primed(isl::set Set);
  /// \p Set for some values of \p Atoms.
  isl::set without(isl::set Set, llvm::ArrayRef<AtomId> Atoms);
  /// The same for all counters, primed or not.
  isl::set withoutCounters(const isl::set &Set);
  /// Fails if \p Set has a stride, or isl has given up.
  std::optional<Test> testOf(const isl::set &Set) const;

  /// Where \p A and a primed \p B may be the same element.
  isl::set meetings(const Use &A, const Use &B);
  /// For each number of shared iterations, where \p A precedes a primed \p B.
  std::vector<isl::set> precedences(const Position &A, const Position &B);
  llvm::ArrayRef<Dependence> dependences();
  /// The instances of a setter after which its variable is not set again.
  isl::set lastOf(const Setter &Own);

private:
  isl::pw_aff termOf(const Monomial &Factors) override;
  void addDependences(int From, int To);

  AtomId NextAtom;
  std::map<const Position *, isl::set> Domains;
  std::optional<std::vector<Dependence>> Dependences;
};

} // namespace hone::schedule

#endif
