// Why: a test on the leaf's bounds steers a store inside ?: or &&, whose value folds or is discarded
// Expect: choice=declined:not-proved logical=declined:not-proved
#include <stdio.h>
void choice(int *a, int *b, int lo, int hi) {
  if (hi - lo <= 4) { for (int i = lo; i < hi; i++) i == lo ? (a[i] = 1) : (b[i] = 1); return; }
  int m = lo + (hi - lo) / 2;
  choice(a, b, lo, m); choice(a, b, m, hi);
}
void logical(int *a, int lo, int hi) {
  if (hi - lo <= 4) { for (int i = lo; i < hi; i++) (void)(i == lo && (a[i] = 1)); return; }
  int m = lo + (hi - lo) / 2;
  logical(a, lo, m); logical(a, m, hi);
}
int a[16], b[16], c[16];
int main(void) { choice(a, b, 0, 16); logical(c, 0, 16); printf("%d %d\n", a[4], c[4]); }
