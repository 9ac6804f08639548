// Why: An atomic builtin raises the bound after the guard has read it.
// Flags: -fopenmp
// Expect: sum=declined:synchronisation
#include <stdio.h>

int n = 1;

void sum(double *y, const double *a) {
#pragma omp parallel num_threads(2)
  {
    __atomic_fetch_or(&n, 2, __ATOMIC_RELAXED);
#pragma omp barrier
#pragma omp single
    for (int j = 0; j < n; j++)
      y[0] += a[j];
  }
}

int main(void) {
  double a[4] = {1, 2, 3, 4};
  sum(a + 2, a);
  printf("%a\n", a[2]);
}
