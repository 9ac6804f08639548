// Gives a recursive function loops that do the same, behind a guard.
//
//   void scale(double *v, int i, int n) {
//     if (HONE_CHOOSE("scale", scale_can_loop(i, n))) {   // added
//       scale_loops(v, i, n);
//       return;
//     }
//     if (i >= n) return;
//     scale(v, i + 1, n);
//     v[i] *= 2;
//   }

#ifndef HONE_REWRITERS_RECURSION_RECURSION_H
#define HONE_REWRITERS_RECURSION_RECURSION_H

#include "hone/rewriters/Rewriters.h"

namespace hone::recursion {

void propose(Unit &U, Callers &, const Settings &, Proposals &Found);
bool hasCycles(Unit &U);

} // namespace hone::recursion

#endif
