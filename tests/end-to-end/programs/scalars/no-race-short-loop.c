// Why: A loop of four iterations has no dependence at a distance of four.
// Flags: -fopenmp
// Expect: fold=declined:nothing-to-keep
#include <stdio.h>

void fold(double *a) {
#pragma omp parallel for
  for (int i = 0; i < 4; i++)
    a[i] += a[i + 4];
}

int main(void) {
  double a[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  fold(a);
  printf("%a %a\n", a[0], a[3]);
}
