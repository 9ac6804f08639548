// Why: The guard names the type of an 'auto' parameter as 'y:auto'.
// Flags: -fopenmp -std=c++20
// Expect: sums=declined:unsupported-declaration
#include <stdio.h>

void sums(int n, auto *y, const auto *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j];
}

int main() {
  double y[2] = {}, a[2] = {1, 2};
  sums(2, y, a);
  printf("%a\n", y[1]);
}
