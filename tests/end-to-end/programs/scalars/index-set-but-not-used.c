// Why: Once its subscripts are replaced, a variable that is assigned after its declaration is never read.
// Flags: -fopenmp
#include <stdio.h>

void sums(int n, double *y, const double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int k;
    for (int j = 0; j < n; j++) {
      k = 2 * i;
      y[k] += a[j];
    }
  }
}

void blur(int n, double *y, const double *a) {
#pragma omp target map(y[0:n], a[0:n])
  {
    int left;
    for (int j = 1; j < n; j++) {
      left = j - 1;
      y[j] = a[left] + a[j];
    }
  }
}

int main(void) {
  double y[4] = {0}, a[2] = {1, 2};
  sums(2, y, a);
  blur(2, y, a);
  printf("%a %a\n", y[1], y[2]);
}
