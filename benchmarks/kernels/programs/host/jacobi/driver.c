#include "bench.h"

void jacobi(int n, double h2, const double *f, const double *u, double *next);

int main(void) {
  int n = 150;
  DOUBLES(f, n * n);
  DOUBLES(u, n * n);
  DOUBLES(next, n * n);
  while (again())
    jacobi(n, 1e-4, f, u, next);
}
