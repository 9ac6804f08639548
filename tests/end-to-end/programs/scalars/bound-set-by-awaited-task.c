// Why: The region waits for a task that sets its mapped bound, but the guard in front does not wait.
// Flags: -fopenmp
// Expect: sum=declined:stale-on-host
#include <stdio.h>
#include <unistd.h>

void sum(double *y, double *a) {
  int n = 1;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : n) shared(n)
    {
      usleep(100000);
      n = 4;
    }
#pragma omp target map(to : n) map(tofrom : a[0:4]) depend(in : n)
    for (int j = 0; j < n; j++)
      y[0] += a[j];
  }
}

int main(void) {
  double a[4] = {1, 2, 3, 4};
  sum(a + 2, a);
  printf("%a\n", a[2]);
}
