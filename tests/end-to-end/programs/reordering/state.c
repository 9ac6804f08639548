// Why: callees that keep state of their own must be called in their order.
// Flags: -ffp-contract=off
// Expect: draws=declined:opaque-call draws_in_callee=declined:opaque-call
#include "../harness.h"
#include <stdlib.h>

static double kick(void) { return rand() % 7; }

static double noise(void) {
  static unsigned state = 1;
  return (state = state * 1664525u + 1013904223u) >> 24;
}

void draws(int n, double *a, double *b, const double *c) {
  for (int j = 0; j < n; j++) {
    a[j] = rand() % 7;
    for (int i = 0; i < n; i++)
      a[j] += c[i * n + j];
    b[j] = rand() % 7;
  }
}

void draws_in_callee(int n, double *a, double *b, const double *c) {
  for (int j = 0; j < n; j++) {
    a[j] = kick();
    for (int i = 0; i < n; i++)
      a[j] += c[i * n + j];
    b[j] = kick();
  }
}

void counts_in_callee(int n, double *a, double *b, const double *c) {
  for (int j = 0; j < n; j++) {
    a[j] = noise();
    for (int i = 0; i < n; i++)
      a[j] += c[i * n + j];
    b[j] = noise();
  }
}

int main(void) {
  RUN(draws(41, A, B, C));
  RUN(draws_in_callee(41, A, B, C));
  RUN(counts_in_callee(41, A, B, C));
}
