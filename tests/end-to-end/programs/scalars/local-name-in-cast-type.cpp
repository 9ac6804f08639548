// Why: The element is moved out of the scope of a variable that only a cast's type names.
// Flags: -fopenmp
// Expect: sums=declined:macro-definition
#include <stdio.h>

void sums(int n, double *y, const double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      y[(decltype(j))i] += a[j];
}

int main() {
  double y[2] = {}, a[2] = {1, 2};
  sums(2, y, a);
  printf("%a\n", y[1]);
}
