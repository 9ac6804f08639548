// Why: a solve is no box, but the product that it calls is one, also within the solve's matrix
// Expect: solve=declined:call-order subtract=fast
#include "../harness.h"

static void subtract(double *c, const double *a, const double *b, int ld, int n) {
  if (n == 1) {
    *c -= *a * *b;
    return;
  }
  int h = n / 2;
  subtract(c, a, b, ld, h);
  subtract(c, a + h, b + h * ld, ld, h);
  subtract(c + h, a, b + h, ld, h);
  subtract(c + h, a + h, b + h * ld + h, ld, h);
  subtract(c + h * ld, a + h * ld, b, ld, h);
  subtract(c + h * ld, a + h * ld + h, b + h * ld, ld, h);
  subtract(c + h * ld + h, a + h * ld, b + h, ld, h);
  subtract(c + h * ld + h, a + h * ld + h, b + h * ld + h, ld, h);
}

static void solve(double *x, const double *l, int ld, int n) {
  if (n == 1)
    return;
  int h = n / 2;
  solve(x, l, ld, h);
  solve(x + h, l, ld, h);
  subtract(x + h * ld, l + h * ld, x, ld, h);
  subtract(x + h * ld + h, l + h * ld, x + h, ld, h);
  solve(x + h * ld, l + h * ld + h, ld, h);
  solve(x + h * ld + h, l + h * ld + h, ld, h);
}

int main(void) { RUN(solve(A, B, 16, 16)); }
