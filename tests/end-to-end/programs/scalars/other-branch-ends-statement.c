// Why: the frame's braces put the loop under the 'if' that the other branch's statement had ended.
// Flags: -fopenmp
// Rebuild: -DSERIAL
#include <stdio.h>

void sum(double *y, const double *x, int n, int verbose) {
  if (verbose)
#ifndef SERIAL
#pragma omp parallel for
#else
    puts("serial");
#endif
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j];
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  sum(y, x, 8, 0);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
