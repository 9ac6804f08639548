// Why: The entry test of an unsigned loop from 0 with '<=' draws -Wtype-limits.
// Flags: -fopenmp
#include <stdio.h>

void sums(int m, double *restrict y, const double *restrict a,
          const unsigned *restrict last) {
#pragma omp parallel for
  for (int i = 0; i < m; i++)
    for (unsigned j = 0; j <= last[i]; j++)
      y[i] += a[j];
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  unsigned last[2] = {0, 1};
  sums(2, y, a, last);
  printf("%a %a\n", y[0], y[1]);
}
