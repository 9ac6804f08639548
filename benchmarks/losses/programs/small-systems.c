// A product of order two to four behind a struct, known only at run time.
#include <stdio.h>

struct system {
  int n;
  double *y, *a, *x;
};

__attribute__((noinline)) void multiply(const struct system *s) {
  for (int i = 0; i < s->n; i++)
    for (int j = 0; j < s->n; j++)
      s->y[i] += s->a[i * s->n + j] * s->x[j];
}

static double a[1024], x[1024], y[1024];

int main(void) {
  for (int i = 0; i < 1024; i++)
    a[i] = 1.0 / (i + 1), x[i] = i % 13;
  for (int pass = 0; pass < 40; pass++)
    for (int at = 0; at < 1000; at++)
      multiply(&(struct system){2 + (at + pass) % 3, y + at, a + at, x + at});
  printf("%a %a\n", y[3], y[998]);
}
