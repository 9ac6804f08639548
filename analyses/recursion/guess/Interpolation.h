// Finds the affine function behind numbers from traces.

#ifndef HONE_ANALYSES_RECURSION_GUESS_INTERPOLATION_H
#define HONE_ANALYSES_RECURSION_GUESS_INTERPOLATION_H

#include "hone/analyses/recursion/Formula.h"

namespace hone::recursion {

/// A value for each atom.
using Sample = std::vector<int64_t>;

struct Fraction {
  Polynomial Numerator;
  int64_t Denominator = 1;
};

/// An affine function of \p Columns that gives \p Wanted at \p Points. Where
/// several do, it uses the earliest columns.
std::optional<Fraction> interpolate(llvm::ArrayRef<AtomId> Columns,
                                    llvm::ArrayRef<Sample> Points,
                                    llvm::ArrayRef<int64_t> Wanted);

} // namespace hone::recursion

#endif
