// Why: a local constant that the leaf names only inside a type is not declared in the loops, so a global takes its place
// Expect: f=declined:unsupported-recursion
#include <cstdio>
constexpr int K = 2;
void f(long *a, int lo, int hi) {
  constexpr int K = 5;
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { char t[K]; a[lo] = sizeof t; return; }
  int m = lo + (hi - lo) / 2;
  f(a, lo, m); f(a, m, hi);
}
int main() { long a[8]; f(a, 0, 8); printf("%ld %d\n", a[3], K); }
