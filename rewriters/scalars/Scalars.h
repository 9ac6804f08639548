// Clones an OpenACC or OpenMP region with reused array elements in variables.
//
//   #pragma acc parallel loop
//   for (i = 0; i < m; i++)
//     for (j = 0; j < n; j++) y[i] += a[i * n + j] * x[j];
//
// becomes
//
//   { int f_fast = /* n > 0, and y lies apart from a and x */;
//     if (f_fast) {
//       #pragma acc parallel loop
//       for (i = 0; i < m; i++) {
//         double y_i = y[i];
//         #pragma acc loop seq
//         for (j = 0; j < n; j++) y_i += a[i * n + j] * x[j];
//         y[i] = y_i;
//       }
//     } else { /* the original */ } }

#ifndef HONE_REWRITERS_SCALARS_SCALARS_H
#define HONE_REWRITERS_SCALARS_SCALARS_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

void proposeScalars(Unit &U, Callers &Known, const Settings &Given,
                    Proposals &Found);
} // namespace hone

#endif
