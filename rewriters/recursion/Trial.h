// Parses a file as it will be, and shows its new loops to the optimiser and to
// Polly.

#ifndef HONE_REWRITERS_RECURSION_TRIAL_H
#define HONE_REWRITERS_RECURSION_TRIAL_H

#include "hone/analyses/Unit.h"
#include "recursion/Recursion.h"

namespace hone::recursion {

struct Trial {
  Candidate *Planned;
  std::string Loops;       ///< The function that holds them; empty for a table.
  std::string Reorderable; ///< The same, if their arrays lie apart.
  bool WantsTiles = false; ///< They gain nothing without.
};

/// Lets \p Reorder edit the loops of \p Trials. All are in \p File.
void reorder(Unit &U, clang::FileID File, std::vector<Trial> Trials,
             Optimiser Reorder);

/// Declines the candidates whose text does not compile. All are in \p File.
void tryOut(Unit &U, clang::FileID File, std::vector<Trial> Trials);

} // namespace hone::recursion

#endif
