#include "bench.h"

void line_sweep(int n, const double *below, const double *above, double *diagonal, double *rhs);

int main(void) {
  int n = 150;
  DOUBLES(below, n * n);
  DOUBLES(above, n * n);
  DOUBLES(diagonal, n * n);
  DOUBLES(rhs, n * n);
  for (int at = 0; at < n * n; at++)
    diagonal[at] += 40;
  while (again())
    line_sweep(n, below, above, diagonal, rhs);
}
