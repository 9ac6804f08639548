#include "bench.h"

void product(int m, int n, int k, const double *a, const double *b, double *c, int pitch);

int main(void) {
  int n = 250;
  DOUBLES(a, n * n);
  DOUBLES(b, n * n);
  DOUBLES(c, n * n);
  while (again())
    product(n, n, n, a, b, c, n);
}
