#include "bench.h"

void banded(int n, int half, const double *diagonals, const double *x, double *y);

int main(void) {
  int n = 5000, half = 5;
  DOUBLES(diagonals, (2 * half + 1) * n);
  DOUBLES(x, n);
  DOUBLES(y, n);
  while (again())
    banded(n, half, diagonals, x, y);
}
