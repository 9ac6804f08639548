// Why: an int that is otherwise only a subscript becomes a long counter, which changes typeof
// Expect: f=declined:unsupported-recursion
#include <stdio.h>
void f(long *a, int lo, int hi) {
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { a[lo] = (__typeof__(lo))a[lo]; return; }
  int m = lo + (hi - lo) / 2;
  f(a, lo, m); f(a, m, hi);
}
int main(void) { long a[8] = {1L << 40 | 5}; f(a, 0, 8); printf("%ld\n", a[0]); }
