#include "bench.h"

void trisolve(int n, const double *lower, const double *b, double *x);

int main(void) {
  int n = 401;
  DOUBLES(lower, n * n);
  DOUBLES(b, n);
  DOUBLES(x, n);
  for (int i = 0; i < n; i++)
    lower[i * n + i] += n;
  while (again())
    trisolve(n, lower, b, x);
}
