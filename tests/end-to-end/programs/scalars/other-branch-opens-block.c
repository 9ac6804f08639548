// Why: the frame's closing braces meet a block that the other branch opens and a later conditional closes.
// Flags: -fopenmp
// Rebuild: -DSERIAL
#include <stdio.h>

void sum(double *y, const double *x, int n) {
#ifndef SERIAL
#pragma omp parallel for
#else
  if (n < 100) {
#endif
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j];
#ifdef SERIAL
  } else {
    puts("too long");
  }
#endif
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  sum(y, x, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
