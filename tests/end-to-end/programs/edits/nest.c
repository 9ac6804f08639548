#include <stdio.h>

void work(int n, float scale, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 1;
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
    y[i] *= scale;
  }
}

int main(void) {
  static double a[400], y[20];
  for (int i = 0; i < 400; i++)
    a[i] = 1.0 / (i + 1);
  work(20, 0.1, a, a + 7, y);
  printf("%a %a\n", y[0], y[19]);
}
