// Why: a bound and a subscript that are just a macro have other values in the next build.
// Flags: -fopenmp
// Rebuild: -DSTEPS=0 -DSLOT=0
// Expect: empty=original meets=declined:may-overlap
#include "../harness.h"

#ifndef STEPS
#define STEPS 3
#endif
#ifndef SLOT
#define SLOT 1
#endif

void empty(int n, double *y, const double *x) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < STEPS; j++)
      y[i] += x[j];
}

void meets(int n, double *y) {
#pragma omp parallel num_threads(1)
  for (int j = 0; j < n; j++)
    y[0] += y[SLOT];
}

int main(void) { RUN(empty(9, NULL, A), meets(9, B)); }
