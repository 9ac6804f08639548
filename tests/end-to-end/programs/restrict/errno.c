// Why: a library call changes errno, to which a parameter may point.
// Flags: -Wl,--no-as-needed -lm
// Expect: logarithms=fast
#include <errno.h>
#include <math.h>
#include <stdio.h>

void logarithms(int n, const double *in, double *out, int *error) {
  for (int i = 0; i < n; i++) {
    *error = 0;
    out[i] = log(in[i]);
    if (*error)
      out[i] = 0;
  }
}

int main(void) {
  volatile double negative = -1;
  double in[2] = {negative, 1}, out[2];
  volatile int count = 2;
  logarithms(count, in, out, &errno);
  printf("%g %g\n", out[0], out[1]);
  return 0;
}
