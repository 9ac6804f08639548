// Gives a function or a kernel a version with `__restrict__`, behind a run-time
// overlap test.
//
//   void axpy(int n, float *x, float *y) { ... }
//
// gets
//
//   static void axpy_restrict(int n, float *__restrict__ x,
//                             float *__restrict__ y) { axpy_body(n, x, y); }

#ifndef HONE_REWRITERS_RESTRICT_RESTRICT_H
#define HONE_REWRITERS_RESTRICT_RESTRICT_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

void proposeRestrict(Unit &U, Callers &Known, const Settings &Given,
                     Proposals &Found);
bool needsHostPass(Unit &U);

} // namespace hone

#endif
