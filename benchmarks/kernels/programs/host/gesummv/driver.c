#include "bench.h"

void gesummv(int n, double alpha, double beta, const double *a, const double *b, const double *x,
             double *tmp, double *y);

int main(void) {
  int n = 501;
  DOUBLES(a, n * n);
  DOUBLES(b, n * n);
  DOUBLES(x, n);
  DOUBLES(tmp, n);
  DOUBLES(y, n);
  while (again())
    gesummv(n, 1.5, 1.2, a, b, x, tmp, y);
}
