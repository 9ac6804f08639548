// Why: GCC counts the trips of an 'acc loop' as a signed difference, so 'seq' makes a loop run that starts at UINT_MAX.
// Flags: -fopenacc
#include <stdio.h>

void around(unsigned m, double *restrict y, const double *restrict a) {
#pragma acc parallel loop copy(y[0:m]) copyin(a[0:8])
  for (unsigned i = 0; i < m; i++) {
    y[i] = 0;
    for (unsigned j = i - 1; j < i + 2; j++)
      y[i] += a[j % 8];
  }
}

int main(void) {
  double y[2], a[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  around(2, y, a);
  printf("%a %a\n", y[0], y[1]);
}
