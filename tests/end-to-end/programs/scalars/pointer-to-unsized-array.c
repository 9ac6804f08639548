// Why: The guard must not take the size of an array of unknown length.
// Flags: -fopenmp
// Expect: sums=fast
#include <stdio.h>

void sums(int n, double *y, double (*a)[]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += (*a)[j];
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  sums(2, y, &a);
  printf("%a\n", y[1]);
}
