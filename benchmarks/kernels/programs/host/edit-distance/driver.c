#include "bench.h"

int distance(const int *a, const int *b, int m, int n);

int main(void) {
  int m = 10, n = 9;
  INTS(a, m, 4);
  INTS(b, n, 4);
  INTS(result, 1, 1);
  while (again())
    *result = distance(a, b, m, n);
}
