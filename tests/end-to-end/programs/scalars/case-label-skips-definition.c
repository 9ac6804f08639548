// Why: A case label in a nested block lets control skip the assignment that makes k differ from 0.
// Flags: -fopenmp
// Expect: update=declined:may-overlap
#include <stdio.h>

void update(int c, int k, double *y, const double *a) {
#pragma omp target map(y[0:4], a[0:4])
  switch (c) {
  case 0: {
    k = 1;
    if (a[0] > 0) {
      __attribute__((fallthrough));
    case 1:
      y[2] = 0;
    }
    {
      for (int j = 0; j < 4; j++)
        y[k] += y[0] * a[j];
    }
  }
  }
}

int main(void) {
  double y[4] = {1, 1}, a[4] = {1, 2, 3, 4};
  update(1, 0, y, a);
  printf("%a\n", y[0]);
}
