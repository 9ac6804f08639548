#include "bench.h"

void bicg(int n, const double *a, const double *p, const double *r, double *q, double *s);

int main(void) {
  int n = 301;
  DOUBLES(a, n * n);
  DOUBLES(p, n);
  DOUBLES(r, n);
  DOUBLES(q, n);
  DOUBLES(s, n);
  while (again())
    bicg(n, a, p, r, q, s);
}
