// Why: two globals are one array through attribute alias
// Expect: f=original
#include <stdio.h>
int A[64];
extern int B[64] __attribute__((alias("A")));
void f(int lo, int hi) {
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { A[lo + 1] = B[lo] + 1; return; }
  int m = lo + (hi - lo) / 2;
  f(m, hi); f(lo, m);
}
int main(void) { f(0, 16); printf("%d\n", A[16]); }
