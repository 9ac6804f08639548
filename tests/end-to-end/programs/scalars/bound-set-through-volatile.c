// Why: A store through a pointer to volatile raises the bound after the guard has read it.
// Flags: -fopenmp
// Expect: sum=declined:synchronisation
#include <stdio.h>

int n = 1;

void sum(double *y, const double *a, volatile int *count) {
#pragma omp parallel
#pragma omp single
  {
    *count = 4;
    for (int j = 0; j < n; j++)
      y[0] += a[j];
  }
}

int main(void) {
  double a[4] = {1, 2, 3, 4};
  sum(a + 2, a, &n);
  printf("%a\n", a[2]);
}
