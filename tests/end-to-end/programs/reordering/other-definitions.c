// Why: in another build, a macro names a variable that the loops change.
// Flags: -ffp-contract=off -fopenmp
// Rebuild: -DOTHER -DDEPTH=2 -DWEIGHT=(sum<9)
// Expect: element=original weighted=original
#include "../harness.h"

#ifdef OTHER
#define WIDTH (i + 1)
#define CELL b[k * n + j + i]
#else
#define WIDTH 30
#define CELL b[k * n + j]
#endif
#ifndef DEPTH
#define DEPTH 1
#endif
#ifndef WEIGHT
#define WEIGHT 1.0
#endif

void bound(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < WIDTH; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void element(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * CELL;
}

void weighted(int n, const double *a, double *c) {
  double sum = 0;
  for (int j = 0; j < n; j++) {
    sum = 0;
    for (int i = 0; i < n; i++)
      sum += a[i * n + j] * WEIGHT;
    c[j] = sum;
  }
}

void collapsed(int n, const double *a, const double *b, double *c) {
#pragma omp parallel for collapse(DEPTH)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(void) {
  RUN(bound(41, A, B, C));
  RUN(element(41, A, B, C));
  RUN(weighted(41, A, C));
  RUN(collapsed(41, A, B, C));
}
