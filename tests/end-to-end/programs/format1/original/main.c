#include <stdio.h>

#include "total.h"

long ways(int n, int k);
void smooth(int n, const double *w, double *y);

void weigh(int n, const int *x, int *y) { for (int i = 0; i < n; i++) *y += 3 * x[i]; }

void rows(int n, const double *a, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j];
}

int main(void) {
  int x[4] = {1, 2, 3, 4}, sum = 0;
  double a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, y[3] = {0};
  total(4, x, &sum);
  weigh(4, x, &sum);
  rows(3, a, y);
  smooth(3, a, y);
  printf("%d %g %ld\n", sum, y[2], ways(12, 5));
  return 0;
}
