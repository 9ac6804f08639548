// Why: a local chooses between two unchanged floating parameters; hone crashes
// Expect: scale=fast
#include <cstdio>
void scale(double *a, bool first, double x, double y, int lo, int hi) {
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { double w = first ? x : y; a[lo] *= w; return; }
  int m = lo + (hi - lo) / 2;
  scale(a, first, x, y, lo, m); scale(a, first, x, y, m, hi);
}
int main() { double a[8] = {1, 2, 3, 4, 5, 6, 7, 8}; scale(a, true, 2, 3, 0, 8); printf("%g\n", a[7]); }
