// Why: a length that is one word may be a macro for an expression, and needs parentheses in the guard.
// Flags: -fopenmp
#include <stdio.h>

#define LONGER n > m ? n : m

void sum(double *y, double *x, int n, int m) {
#pragma omp target map(tofrom: y[0:LONGER], x[0:LONGER])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += x[j];
}

int main(void) {
  double y[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  sum(y, y, 8, 4);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
