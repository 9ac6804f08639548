#include "bench.h"

void csr_transposed(int rows, const int *start, const int *column, const double *value,
                    const double *x, double *y);

int main(void) {
  int rows = 3000, longest = 30;
  INTS(start, rows + 1, 1);
  INTS(column, rows * longest, 1);
  DOUBLES(value, rows * longest);
  DOUBLES(x, rows);
  DOUBLES(y, rows);
  fill_pattern(rows, longest, start, column);
  while (again())
    csr_transposed(rows, start, column, value, x, y);
}
