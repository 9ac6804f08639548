// Rows of one matrix: the ranges of the arguments interleave, though no element is shared.
#include <stdio.h>

__attribute__((noinline)) void update(int rows, int columns, int pitch, const double *column,
                                      const double *row, double *rest) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      rest[i * pitch + j] -= column[i * pitch] * row[j];
}

int order = 10;
static double m[100];

int main(void) {
  const int n = order;
  double sum = 0;
  for (int system = 0; system < 1500; system++) {
    for (int i = 0; i < n * n; i++)
      m[i] = (i + system & 7) * 0.01;
    for (int k = 0; k < n - 1; k++)
      update(n - k - 1, n - k - 1, n, &m[(k + 1) * n + k], &m[k * n + k + 1],
             &m[(k + 1) * n + k + 1]);
    sum += m[n * n - 1];
  }
  printf("%a\n", sum);
}
