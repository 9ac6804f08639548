// A recursion that is zero to two calls deep.
#include <stdio.h>

double horner(const double *coefficients, int i, int degree, double x) {
  if (i >= degree)
    return coefficients[i];
  return coefficients[i] + x * horner(coefficients, i + 1, degree, x);
}

double pieces[64][3];

int main(void) {
  double area = 0;
  for (int i = 0; i < 192; i++)
    pieces[i / 3][i % 3] = 1.0 / (1 + i % 9);
  for (int i = 0; i < 150000; i++)
    area += horner(pieces[i % 64], 0, i % 3, (i & 1023) / 1024.0);
  printf("%a\n", area);
}
