// Why: the frame's braces end the scope of a variable that the other branch declares for later use.
// Flags: -fopenmp
// Rebuild: -DTIMED
#include <stdio.h>
#include <time.h>

void sum(double *y, const double *x, int n) {
#ifndef TIMED
#pragma omp parallel for
#else
  clock_t start = clock();
#endif
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j];
#ifdef TIMED
  printf("%d\n", clock() >= start);
#endif
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  sum(y, x, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
