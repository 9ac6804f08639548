// Why: 'clang loop vectorize(enable)' lets Clang reorder a sum in a variable, where the array element kept it in order.
// Flags: -fopenmp -Wno-unknown-pragmas
// Expect: sums=declined:unsupported-region
#include <stdio.h>

__attribute__((noinline)) void sums(int m, int n, float *y, float *z,
                                    const float *a) {
#pragma omp parallel for
  for (int i = 0; i < m; i++)
#pragma clang loop vectorize(enable)
    for (int j = 0; j < n; j++) {
      y[i] += a[j];
      z[i] += a[j] * a[j];
    }
}

int main(void) {
  static float y[1], z[1], a[1000];
  for (int j = 0; j < 1000; j++)
    a[j] = 1.0f / (j + 1);
  sums(1, 1000, y, z, a);
  printf("%a %a\n", y[0], z[0]);
}
