// Why: A macro takes the type of its argument, so a const temporary makes the macro's own variable const.
// Flags: -fopenmp
#include <stdio.h>

#define ADD_HALF(sum, x)                                                       \
  do {                                                                         \
    __typeof__(x) half = x;                                                    \
    half /= 2;                                                                 \
    sum += half;                                                               \
  } while (0)

void spread(int n, double *y, double *x) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      ADD_HALF(y[i * n + j], x[i]);
}

int main(void) {
  double y[4] = {0}, x[2] = {1, 2};
  spread(2, y, x);
  printf("%a\n", y[3]);
}
