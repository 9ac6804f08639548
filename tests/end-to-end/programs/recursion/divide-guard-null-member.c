// Why: the guard forms o->w for a null o that the original never uses (UBSan report)
// Expect: f=declined:not-proved
// Rebuild: -fsanitize=undefined -fno-sanitize-recover=all
#include <stdio.h>
struct Options { int k; int w[64]; };
void f(int *a, const struct Options *o, int use, int lo, int hi) {
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { a[lo] += use ? o->w[lo] : 1; return; }
  int m = lo + (hi - lo) / 2;
  f(a, o, use, lo, m); f(a, o, use, m, hi);
}
int main(void) { int a[16] = {0}; f(a, 0, 0, 0, 16); printf("%d\n", a[7]); }
