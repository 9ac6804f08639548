// Why: regions stand next to each other, on one line, without braces and inside conditionals.
// Flags: -fopenmp -ffp-contract=off -DTHREADS
// Expect: twice=fast,fast one_line=fast unbraced=fast,fast started=fast hinted=fast
#include "../harness.h"
#include <omp.h>

void twice(int n, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) y[i] += x[j];
#pragma omp parallel for
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) y[i] *= x[j]; /* Done. */
}

void one_line(int n, const double *x, double *y) { _Pragma("omp parallel for") for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) y[i] += x[j]; }

void unbraced(int n, const double *x, double *y) {
  for (int pass = 0; pass < 3; pass++)
    if (pass != 1)
#pragma omp target map(to: x[0:n]) map(y[0:1])
      for (int j = 0; j < n; j++)
        y[0] += x[j];
    else
      y[0] /= 3;
}

void started(int n, const double *x, double *y) {
#ifdef THREADS
  omp_set_num_threads(2);
#pragma omp parallel for
#else
  y[0] = 0;
#endif
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j];
}

void hinted(int n, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    // The hint must stay next to its loop.
#pragma GCC unroll 2
    for (int j = 0; j < n; j++)
      y[i] += x[j];
}

int main(void) {
  RUN(twice(9, A, B));
  RUN(one_line(9, A, B));
  RUN(unbraced(9, A, B));
  RUN(started(9, A, B));
  RUN(hinted(9, A, B));
}
