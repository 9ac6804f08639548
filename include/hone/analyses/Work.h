// How many instructions some code runs, roughly, in terms of what is known on
// entry. Nothing here bears on correctness.

#ifndef HONE_ANALYSES_WORK_H
#define HONE_ANALYSES_WORK_H

#include "hone/analyses/Polynomial.h"
#include "hone/analyses/Range.h"

namespace hone {

/// For a loop whose count is not known on entry.
constexpr double FewTrips = 4;

/// That of the largest nest: Cost times the product of Trips.
struct Work {
  /// Each is one number, made by arithmetic alone.
  std::vector<const Range *> Trips;
  double Cost = 0; ///< 0 without a loop.

  /// Puts a loop around this. \p Count may be null.
  void repeat(const Range *Count);
  /// Takes in another nest of the same code.
  void add(Work Other);
  /// The instructions, unless they depend on the call.
  std::optional<double> total() const;
};

/// \p P with what \p FormulaFor gives for each atom.
const Range *formulaOf(const Polynomial &P, RangePool &Pool,
                       llvm::function_ref<const Range *(AtomId)> FormulaFor);

} // namespace hone

#endif
