// A loop of one to four iterations, known only at run time, in a call that is not inlined.
#include <stdio.h>

__attribute__((noinline)) void accumulate(int n, const double *weights, const double *values,
                                          double *total) {
  for (int i = 0; i < n; i++)
    *total += weights[i] * values[i];
}

static double weights[1024], values[1024], totals[1000];

int main(void) {
  for (int i = 0; i < 1024; i++)
    weights[i] = 1.0 / (i + 1), values[i] = i % 13;
  for (int pass = 0; pass < 100; pass++)
    for (int row = 0; row < 1000; row++)
      accumulate(1 + (row * 7 + pass) % 4, weights + row, values + row, totals + row);
  printf("%a %a\n", totals[3], totals[998]);
}
