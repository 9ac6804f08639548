// Which instances touch the same cell, and what the guard must test for that to
// be the whole truth.
//
// An offset is a sum of strides times affine coordinates. The guard makes sure
// that equal offsets have equal coordinates, and that arrays do not overlap.

#ifndef HONE_ANALYSES_RECURSION_NEST_MEMORY_H
#define HONE_ANALYSES_RECURSION_NEST_MEMORY_H

#include "recursion/proof/Proof.h"

namespace hone::recursion {

class Footprints {
public:
  Footprints(Proof &P, llvm::ArrayRef<Instances> Statements);

  /// Why the statements cannot change places, whatever their subscripts.
  static std::optional<Decline> findObstacle(const Unit &U, const Slice &Code);
  /// The stable values and static counters that only the guard can protect,
  /// each with an array that may reach it.
  static std::vector<std::pair<const Array *, const Array *>>
  threatsIn(const Unit &U, const Slice &Code);

  /// \p B's atoms are renamed by \p Primed.
  isl::set conflicts(const Instances &A, const Instances &B,
                     Substitution Primed);
  /// Has the guard test all that conflicts() takes for granted.
  bool separateAll();
  bool separate(const Array &A, const Array &B);

private:
  bool addRange(const Array &Memory);
  bool addJagged(const Array &Memory);
  bool addRows(const Array &Memory);

  Proof &P;
  llvm::ArrayRef<Instances> Statements;
  llvm::MapVector<const Array *, std::set<Monomial>> Strides;
  llvm::DenseSet<const Array *> Written;
  /// For each stride, the values of its coordinate over all accesses.
  std::map<const Array *, std::map<Monomial, Interval>> Coordinates;
};

} // namespace hone::recursion

#endif
