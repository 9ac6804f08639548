// Why: The guard reads a bound that is set, and used, only under a condition.
// Flags: -fopenmp
// Expect: sums=declined:unbounded-access
#include <stdio.h>

void sums(int c, int n, double *y, const double *a, const int *length) {
  int m;
  if (c)
    m = *length;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    if (c)
      for (int j = 0; j < m; j++)
        y[i] += a[j];
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  int length = 2;
  sums(0, 2, y, a, NULL);
  sums(1, 2, y, a, &length);
  printf("%a\n", y[1]);
}
