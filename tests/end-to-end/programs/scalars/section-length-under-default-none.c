// Why: the guard reads the length of an outer data region, which 'default(none)' in between does not list.
// Flags: -fopenmp
#include <stdio.h>

void sum(double *y, double *x, int n, int length) {
#pragma omp target data map(tofrom: y[0:length]) map(to: x[0:length])
#pragma omp parallel num_threads(1) default(none) firstprivate(y, x, n)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += x[j];
  }
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  sum(y, x, 8, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
