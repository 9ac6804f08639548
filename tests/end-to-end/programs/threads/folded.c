// Why: the original may work out a call from constants that a shared loop would not see.
// Flags: -fopenmp -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: varies=fast from_table=declined:new-rounding
#include "../harness.h"
#include <math.h>

void from_double(int n, double *y) {
  double volume = 27;
  for (int i = 0; i < n; i++)
    y[i] = cos(y[i]) * cbrt(volume);
}

void from_int(int n, double *y) {
  int volume = 27;
  for (int i = 0; i < n; i++)
    y[i] = cos(y[i]) * cbrt(volume);
}

static inline double side(int volume) { return cbrt(volume); }
void in_callee(int n, double *y) {
  int volume = 27;
  for (int i = 0; i < n; i++)
    y[i] = cos(y[i]) * side(volume);
}

void from_table(int n, double *y) {
  double volumes[2] = {27, 0};
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2; j++)
      y[i] += cos(y[i]) * cbrt(volumes[j]);
}

void varies(int n, double *y) {
  double volume = 27;
  for (int i = 0; i < n; i++)
    y[i] = y[i] / 3 + cbrt(volume + y[i]);
}

int main(void) {
  RUN(from_double(41, A));
  RUN(from_int(41, A));
  RUN(in_callee(41, A));
  RUN(from_table(41, A));
  RUN(varies(41, A));
}
