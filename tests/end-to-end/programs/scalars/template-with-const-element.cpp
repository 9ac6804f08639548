// Why: With T = const double, the slots of a window of type T cannot be assigned.
// Flags: -fopenmp
// Expect: blur=declined:unsupported-region
#include <stdio.h>

template <class T> void blur(int n, T *x, double *y) {
#pragma omp target map(to : x[0:n]) map(y[0:n])
  for (int j = 1; j < n - 1; j++)
    y[j] = x[j - 1] + x[j] + x[j + 1];
}

int main() {
  double x[4] = {1, 2, 3, 4}, y[4] = {};
  const double fixed[4] = {4, 5, 6, 7};
  blur(4, x, y);
  printf("%a\n", y[1]);
  blur(4, fixed, y);
  printf("%a\n", y[1]);
}
