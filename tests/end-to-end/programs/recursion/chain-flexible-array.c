// Why: a flexible array member reaches beyond sizeof its struct, where another argument may overlap it
// Expect: sweep=original
#include <stdio.h>
#include <stdlib.h>
struct V { int n; int data[]; };
void sweep(struct V *v, int *o, int n, int j) {
  if (j >= n) return;
  for (int i = 1; i < n; i++)
    o[i * n + j] = v->data[(i - 1) * n + j + 1] + 1;
  sweep(v, o, n, j + 1);
}
int main(void) {
  struct V *v = calloc(1, 4000);
  sweep(v, v->data, 12, 0);
  printf("%d\n", v->data[5 * 12 + 3]);
  free(v);
}
