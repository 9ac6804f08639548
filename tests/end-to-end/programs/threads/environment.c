// Why: the caller's rounding mode, flags and errno are as after the serial loop.
// Flags: -fopenmp -ffp-contract=off -frounding-math -Wl,--no-as-needed -lm
// Expect: logarithms=fast
#include "../harness.h"
#include <fenv.h>
#include <math.h>

/* hone sees no read of errno, as where a library's caller makes it. */
extern int *error_place(void) __asm__("__errno_location");
static int *(*volatile error)(void) = error_place;

__attribute__((noinline)) void logarithms(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = log(y[i]) > -1 ? y[i] / 3 : 1;
}

static void run(int negative, int zero, int mode) {
  reset();
  A[negative] = -1, A[zero] = 0;
  *error() = 77;
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(mode);
  logarithms(100, A);
  const int after = *error(), flags = fetestexcept(FE_ALL_EXCEPT);
  fesetround(FE_TONEAREST);
  printf("%d %d\n", after, flags);
  show();
}

int main(void) {
  (void)B, (void)C, (void)D;
  run(200, 201, FE_TONEAREST);
  run(99, 3, FE_TONEAREST);
  run(3, 99, FE_TONEAREST);
  run(200, 98, FE_TONEAREST);
  run(200, 201, FE_UPWARD);
  run(200, 201, FE_TONEAREST);
}
