// Which accesses of a shape meet in different iterations of a loop.

#ifndef HONE_ANALYSES_LOOPS_CONFLICTS_H
#define HONE_ANALYSES_LOOPS_CONFLICTS_H

#include "loops/Shape.h"

namespace hone {

struct Conflict {
  Dependence::DependenceKind Kind;
  const Touch *Earlier, *Later;
  std::optional<int64_t> Distance;
  bool Certain = false;
};

class ConflictSearch {
public:
  using PairFilter = llvm::function_ref<bool(const Touch &, const Touch &)>;

  /// Looks only at pairs for which \p Counts holds.
  ConflictSearch(Sets &Isl, Shape &Array, llvm::ArrayRef<Reference> References,
                 const Scope &Loop, PairFilter Counts);

  /// False only if there is none.
  bool any();
  /// For each kind, the nearest that it finds.
  std::vector<Conflict> all();

private:
  std::optional<Conflict> find(Dependence::DependenceKind Kind, bool Measure);
  bool plainlyMiss(const Reference &A, const Reference &B);
  bool isPlainlyNearer(const Reference &Earlier, const Reference &Later,
                       int64_t Distance);
  isl::map elementsOf(const Reference &Of);
  void measure(Conflict &Found, const Reference &Earlier,
               const Reference &Later, const isl::map &Meetings);
  bool runsRegularly(const Touch &T);

  Sets &Isl;
  Symbols &Known;
  Shape &Array;
  llvm::ArrayRef<Reference> References;
  const Scope &Loop;
  PairFilter Counts;
  std::map<const Reference *, isl::map> Elements;
};

} // namespace hone

#endif
