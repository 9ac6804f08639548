// Why: macros write a clause and a stencil, and a header has text after its include guard.
// Flags: -fopenmp
// Expect: by_clause=fast,original stencil=fast,original tail=fast quoted=declined:macro-definition
#include "../harness.h"
#include "with-tail.h"

#define ON(device) if (target : (device))
void by_clause(int device, int n, double *p, const double *d) {
#pragma omp target teams distribute parallel for ON(device)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      p[i] += d[j];
}

#define LAPLACE(a, at) (a[at - 1] - 2 * a[at] + a[at + 1])
void stencil(int n, double *w, const double *p) {
#pragma omp parallel for
  for (int i = 1; i < n - 1; i++)
    for (int step = 0; step < n; step++)
      w[i] = w[i] * p[i]-LAPLACE(p, i);
}

void tail(int n, real *y, const real *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += (real)SEED * a[j];
}

#define ADD_LENGTH(a) a[i] += x[j] * sizeof #a
void quoted(int n, double *y, const double *x) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      ADD_LENGTH(y);
}

int main(void) {
  RUN(by_clause(0, 9, A, B));
  RUN(by_clause(0, 1, A, A));
  RUN(stencil(9, A, B));
  RUN(stencil(3, A, A));
  RUN(tail(9, A, B), quoted(9, C, D));
}
