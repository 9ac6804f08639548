// Runs a nest's statements in an order that suits the machine.
//
//   for (int j = 0; j < m; j++) {
//     mean[j] = 0;
//     for (int i = 0; i < n; i++) mean[j] += data[i][j];
//   }
//
// becomes, in outline,
//
//   for (int j0 = 0; j0 < m; j0 += strip) {
//     for (int j = j0; j < min(m, j0 + strip); j++) mean[j] = 0;
//     for (int i = 0; i < n; i++)
//       for (int j = j0; j < min(m, j0 + strip); j++) mean[j] += data[i][j];
//   }

#ifndef HONE_REWRITERS_LOOPS_LOOPS_H
#define HONE_REWRITERS_LOOPS_LOOPS_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

void proposeLoops(Unit &U, Callers &Known, const Settings &Given,
                  Proposals &Found);

/// The edits that reorder a generated \p Function, which runs only once its
/// arrays are known to lie apart. What they gain is added to \p Into.
std::vector<Edit> reorderSeparated(Unit &U, const clang::FunctionDecl &Function,
                                   bool WantsThreads, Plan &Into);

} // namespace hone

#endif
