// Why: GCC, if it inlines the clone, lets its restrict leak into the original's loop.
// Expect: f=original
#include <stdio.h>
void f(int n, const float *a, float *b, const float *c) {
  int j = 0;
  do {
    *b += c[j] + *a;
  } while (++j < n);
}
int main(void) {
  float x[1] = {1}, c[4] = {1, 2, 3, 4};
  f(4, x, x, c); /* a and b are one element, so the guard refuses */
  printf("%g\n", x[0]);
}
