// Why: a[0] and a[k] differ only if the loop runs, yet their temporaries overlap even when it does not.
// Flags: -fopenmp
#include <stdio.h>

void update(int k, double *a, const double *b) {
#pragma omp target map(a[0:4], b[0:4])
  {
    a[k] = 5;
    for (int l = 0; l < k; l++) {
      a[k] += b[l];
      a[0] += a[k] * b[l];
    }
    a[0] += 1;
  }
}

int main(void) {
  for (int k = 0; k < 3; k++) {
    double a[4] = {1, 2, 3, 4}, b[4] = {1, 2, 3, 4};
    update(k, a, b);
    printf("%a %a\n", a[0], a[k]);
  }
}
