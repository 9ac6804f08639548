// Why: loops that look parallel, and whose results would show the threads.
// Flags: -fopenmp -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: recurrence=declined:loop-order fused_sum=declined:loop-order peak=declined:loop-order
// Expect: scatter=declined:loop-order last_match=declined:loop-order draws=declined:loop-order
// Expect: per_thread=declined:unsupported-region huge_scratch=declined:unsupported-region
// Expect: deep_callee=declined:unsupported-region orphan=declined:unsupported-region
// Expect: prints=declined:opaque-call hides_counter=declined:loop-order
#include "../harness.h"
#include <math.h>
#include <stdlib.h>

void recurrence(int n, double *y) {
  for (int i = 2; i < n; i++)
    y[i] += y[i - 2] / 3;
}

double fused_sum(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i + 1];
  return sum;
}

double peak(int n, const double *x) {
  double top = -0.0;
  for (int i = 0; i < n; i++)
    if (x[i] > top)
      top = x[i];
  return top;
}

double hides_counter(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    double wave = sin(x[i]);
    int i = wave > 0.5;
    sum += exp(wave + i);
  }
  return sum;
}

void scatter(int n, const double *x, double *restrict y) {
  for (int i = 0; i < n; i++)
    y[(int)(9 * x[i])] = i;
}

double last_match(int n, double *y) {
  double last = -1;
  for (int i = 0; i < n; i++)
    if ((y[i] /= 3) > 0.3)
      last = y[i];
  return last;
}

void draws(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += rand() % 7;
}

static __thread double scale = 1;
void per_thread(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] *= scale;
}

void huge_scratch(int n, double *restrict y) {
  static double scratch[1 << 21];
#define START scratch[0]
  for (int i = 0; i < n; i++) {
    START = y[i];
    for (int k = 1; k < 64; k++)
      scratch[k] = scratch[k - 1] / 3;
    y[i] = scratch[63];
  }
}

static double deep(int n, double v) {
  double cells[n];
  for (int k = 0; k < n; k++)
    cells[k] = v / (k + 1);
  return cells[n / 2];
}
void deep_callee(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = deep(n, y[i]);
}

static void halve(int n, double *y) {
#pragma omp for
  for (int j = 0; j < n; j++)
    y[j] /= 2;
}
void orphan(int n, double *y) {
  for (int i = 0; i < n; i++)
    halve(n, y + i * n);
}

void prints(int n, const double *x) {
  for (int i = 0; i < n; i++)
    printf("%a\n", x[i]);
}

int main(void) {
  scale = 3;
  RUN(recurrence(41, A));
  RUN(printf("%a %a\n", fused_sum(41, A), peak(41, A)));
  RUN(printf("%a\n", hides_counter(41, A)));
  RUN(scatter(41, A, B));
  RUN(printf("%a\n", last_match(41, A)));
  RUN(draws(41, A));
  RUN(per_thread(41, A));
  RUN(huge_scratch(41, A));
  RUN(deep_callee(41, A));
  RUN(orphan(41, A));
  RUN(prints(9, A));
}
