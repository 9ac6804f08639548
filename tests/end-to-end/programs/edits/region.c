#include <stdio.h>

#define AT(i, j) a[(i) * n + (j)]
typedef struct { float sum; } cell;

void work(int n, const float *a, cell *y) {
  int last = -1;
#pragma omp parallel for firstprivate(last)
  for (int i = 0; i < n; i++) {
    y[i].sum = 0;
    for (int j = 0; j < n; j++) {
      y[i].sum += AT(i, j) / 3;
      y[i].sum += a[i * n + j];
    }
    last = i;
  }
  printf("%d ", last);
}

int main(void) {
  static float a[65];
  static cell y[8];
  for (int i = 0; i < 65; i++)
    a[i] = 1.0f / (i + 1);
  work(8, a, y);
  printf("%a\n", (double)y[7].sum);
}
