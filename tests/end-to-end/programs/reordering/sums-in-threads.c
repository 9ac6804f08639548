// Why: sums side by side in a shared loop keep what its clauses give back.
// Flags: -fopenmp -ffp-contract=off
// Expect: last_sum=fast counted=fast
#include "../harness.h"

double last_sum(int n, const double *a, const double *x, double *y) {
  double sum = -1;
  int j;
#pragma omp parallel for lastprivate(sum) private(j)
  for (int half = 0; half < 2; half++)
    for (int i = 0; i < n; i++) {
      sum = 0;
      for (j = 0; j < n; j++)
        sum += a[(half * n + i) * n + j] * x[j];
      y[half * n + i] = sum;
    }
  return sum;
}

long counted(int n, const double *a, const double *x, double *y) {
  long count = 0;
#pragma omp parallel for reduction(+ : count)
  for (int half = 0; half < 2; half++)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += a[(half * n + i) * n + j] * x[j];
      if (sum > 0.55 * n)
        count += i;
      y[half * n + i] = sum;
    }
  return count;
}

int main(void) {
  for (volatile int size = 1; size < 38; size += 3) {
    const int n = size;
    RUN(printf("%a\n", last_sum(n, A, B, C)));
    RUN(printf("%ld\n", counted(n, A, B, C)));
  }
}
