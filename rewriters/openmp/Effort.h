// Guesses from its text how much a loop does. Nothing here bears on
// correctness.

#ifndef HONE_REWRITERS_OPENMP_EFFORT_H
#define HONE_REWRITERS_OPENMP_EFFORT_H

#include "loops/NestEditor.h"

namespace hone {

struct Effort {
  double Cost = 0;                ///< In operations, times each of Trips.
  std::vector<std::string> Trips; ///< Safe to evaluate in front of the loop.
  bool IsUneven = false;
  double UsualTrips = 1; ///< A guess at the product of Trips.

  double usual() const { return Cost * UsualTrips; }
};

/// How often \p Loop runs, as an expression, but for its step. Its header must
/// be in OpenMP's canonical form. Empty if a macro writes part of it.
std::string tripsOf(const NestEditor &Edits, const reuse::Node &Loop);

/// The same in this build, if that is a constant.
std::optional<int64_t> constantTripsOf(const Unit &U, const reuse::Node &Loop);

/// Of one iteration of \p Loop.
Effort effortIn(const NestEditor &Edits, const reuse::Node &Loop);

} // namespace hone

#endif
