#include "bench.h"

void transpose(int rows, int columns, const double *from, double *to, int pitch);

int main(void) {
  int n = 700;
  DOUBLES(from, n * n);
  DOUBLES(to, n * n);
  while (again())
    transpose(n, n, from, to, n);
}
