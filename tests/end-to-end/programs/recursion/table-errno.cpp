// Why: a table whose cells may set errno in two ways gives way to the original once one does
// Expect: powers=fast,original,fast
#include <errno.h>
#include <math.h>
#include <stdio.h>

double powers(double x, int n) {
  if (n <= 0)
    return pow(x, 2.5);
  if (n == 1)
    return pow(x, 800);
  double last = powers(x, n - 1);
  return powers(x, n - 2) / 3 + last;
}

int main(void) {
  static volatile double x[] = {0.9, -40, 1.1};
  for (int k = 0; k < 3; k++) {
    errno = EINTR;
    double sum = powers(x[k], 8);
    printf("%a %d\n", isnan(sum) ? 0 : sum, errno);
  }
}
