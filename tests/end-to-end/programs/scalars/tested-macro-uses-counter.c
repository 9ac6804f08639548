// Why: the guard spells a macro from an 'if', whose other definition names a variable of the region.
// Flags: -fopenmp
// Rebuild: -DTRIANGULAR
#include <stdio.h>

#ifdef TRIANGULAR
#define LIMIT (i + 1)
#else
#define LIMIT 4
#endif

void sum(double *y, const double *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j < LIMIT)
        y[i] += x[j];
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  sum(y, x, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
