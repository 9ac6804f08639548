// Why: a local's or a moving pointer's type is a macro, and the loops spell today's expansion
// Expect: local=fast moving=fast
// Rebuild: -DREAL=double
#include <stdio.h>
#ifndef REAL
#define REAL float
#endif
void local(double *a, int lo, int hi) {
  REAL t;
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { t = a[lo] + 0.1; a[lo] = t; return; }
  int m = lo + (hi - lo) / 2;
  local(a, lo, m); local(a, m, hi);
}
void moving(REAL *a, int n) {
  if (n <= 0) return;
  if (n == 1) { *a += 0.1; return; }
  moving(a, n / 2); moving(a + n / 2, n - n / 2);
}
int main(void) {
  double a[8] = {0};
  REAL b[8] = {0};
  local(a, 0, 8); moving(b, 8);
  printf("%a %a\n", a[7], b[7]);
}
