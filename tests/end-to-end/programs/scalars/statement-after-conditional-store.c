// Why: GCC warns of a statement that follows the new 'if (held)' store on the same line.
// Flags: -fopenmp
#include <stdio.h>

void sum(double *y, const double *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int count = 0;
    for (int j = 0; j < n; j++) { if (j != i) y[i] += x[j]; } (void)count;
  }
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  sum(y, x, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
