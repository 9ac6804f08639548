// Why: GCC 12 takes one statement on each side of 'omp scan', and no declaration.
// Flags: -fopenmp
// Rebuild: -lm
// Expect: prefix=declined:nothing-to-keep
#include <stdio.h>

void prefix(int n, int *y, const int *a) {
  int s = 0;
#pragma omp parallel for reduction(inscan, + : s)
  for (int i = 0; i < n; i++) {
    s += a[i];
#pragma omp scan inclusive(s)
    for (int j = 0; j < n; j++)
      y[i] += a[j] * s;
  }
}

int main(void) {
  int y[2] = {0}, a[2] = {1, 2};
  prefix(2, y, a);
  printf("%d %d\n", y[0], y[1]);
}
