// Why: GCC counts the trips of an 'acc loop' in the counter's signed type, so 'seq' skips a loop whose range exceeds INT_MAX.
// Flags: -fopenacc
#include <stdio.h>

void sample(int m, int lo, int hi, double *y, const double *a) {
#pragma acc parallel loop copy(y[0:m]) copyin(a[0:m])
  for (int i = 0; i < m; i++)
    for (int j = lo; j < hi; j += 500000000)
      y[i] += a[i] * j;
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  sample(2, -1500000000, 1500000000, y, a);
  printf("%a %a\n", y[0], y[1]);
}
