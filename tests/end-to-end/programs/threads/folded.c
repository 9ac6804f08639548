// Why: the original may work out a call from constants that a shared loop would not see.
// Flags: -fopenmp -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: known=declined:new-rounding varies=fast
#include "../harness.h"
#include <math.h>

void known(int n, double *y) {
  double volume = 27;
  for (int i = 0; i < n; i++)
    y[i] = y[i] / 3 + cbrt(volume);
}

void varies(int n, double *y) {
  double volume = 27;
  for (int i = 0; i < n; i++)
    y[i] = y[i] / 3 + cbrt(volume + y[i]);
}

int main(void) {
  RUN(known(41, A));
  RUN(varies(41, A));
}
