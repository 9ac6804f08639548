#include "bench.h"

void gemm(int n, const double *a, const double *b, double *c);

int main(void) {
  int n = 250;
  DOUBLES(a, n * n);
  DOUBLES(b, n * n);
  DOUBLES(c, n * n);
  while (again())
    gemm(n, a, b, c);
}
