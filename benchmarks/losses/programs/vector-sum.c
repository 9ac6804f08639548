// A loop that Clang already vectorises behind its own test of overlap.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void add(int n, const float *a, const float *b, float *sum) {
  for (int i = 0; i < n; i++)
    sum[i] = a[i] + b[i];
}

int length = 96;

int main(void) {
  float *a = calloc(length, sizeof *a), *b = calloc(length, sizeof *b);
  float *c = calloc(length, sizeof *c);
  for (int pass = 0; pass < 10000; pass++) {
    b[pass % length] = pass % 5 - 2;
    add(length, a, b, c);
    add(length, c, b, a);
  }
  printf("%a\n", a[7]);
}
