// Clones a function with `__restrict__`, behind a run-time overlap test.
//
//   void axpy(int n, float *x, float *y) { ... }
//
// becomes
//
//   static void axpy_restrict(int n, float *__restrict__ x,
//                             float *__restrict__ y) { ... }
//   static int axpy_guard(int n, float *x, float *y) { ... }
//   void axpy(int n, float *x, float *y) {
//     if (axpy_guard(n, x, y)) { axpy_restrict(n, x, y); return; }
//     ...
//   }
//
// A kernel is dispatched at its launches instead.

#ifndef HONE_REWRITERS_RESTRICT_RESTRICT_H
#define HONE_REWRITERS_RESTRICT_RESTRICT_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

void proposeRestrict(Unit &U, Callers &Known, const Settings &Given,
                     Proposals &Found);
bool needsHostPass(Unit &U);

} // namespace hone

#endif
