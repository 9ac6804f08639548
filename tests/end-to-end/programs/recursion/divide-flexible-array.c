// Why: the guard takes a flexible array member to lie within sizeof its struct, and misses an overlap
// Expect: f=original
#include <stdio.h>
#include <stdlib.h>
struct V { int n; int data[]; };
void f(const struct V *v, int *out, int lo, int hi) {
  if (hi - lo <= 0) return;
  if (hi - lo == 1) { out[lo] = v->data[lo] + 1; return; }
  int m = lo + (hi - lo) / 2;
  f(v, out, m, hi); f(v, out, lo, m);
}
int main(void) { struct V *v = calloc(1, 400); f(v, v->data + 1, 0, 16); printf("%d\n", v->data[16]); free(v); }
