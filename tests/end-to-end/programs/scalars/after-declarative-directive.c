// Why: A declarative directive ends at the next statement's first token, so the temporary lands after 'for'.
// Flags: -fopenmp
// Expect: sums=declined:macro-definition
#include <stdio.h>

void sums(int n, double *y, const double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp declare reduction(plus : int : omp_out += omp_in)
    for (int j = 0; j < n; j++)
      y[i] += a[j];
  }
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  sums(2, y, a);
  printf("%a\n", y[1]);
}
