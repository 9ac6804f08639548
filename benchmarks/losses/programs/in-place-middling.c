// The guard always fails, at sizes from 24 to 150, where a call first looks worth one.
#include <stdio.h>

__attribute__((noinline)) void integrate(int n, const double *rate, const double *step,
                                         double *level) {
  for (int i = 1; i < n; i++)
    level[i] = level[i - 1] * 0.5 + rate[i] * *step;
}

static double series[160];

int main(void) {
  const double step = 0.5;
  for (int pass = 0; pass < 8000; pass++) {
    series[pass % 160] = pass % 19;
    integrate(24 + pass % 127, series, &step, series);
  }
  printf("%a %a\n", series[20], series[140]);
}
