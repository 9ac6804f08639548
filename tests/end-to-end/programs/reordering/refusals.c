// Why: nests that look like those of remedies.c, and must keep their order.
// Flags: -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: diagonal=declined:loop-order carried=declined:loop-order scattered=declined:loop-order
// Expect: last_match=declined:loop-order logarithms=declined:loop-order
// Expect: prints=declined:opaque-call stops=declined:unsupported-region
// Expect: hinted=declined:unsupported-region hides=declined:name-collision
// Expect: in_order=declined:no-benefit sines=declined:new-rounding
#include "../harness.h"
#include <errno.h>
#include <math.h>

void diagonal(int n, double (*a)[50]) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++)
      a[i][j] = a[i + 1][j - 1] * 0.5;
}

double carried(int n, const double *a, double *y) {
  double sum = 0;
  for (int j = 0; j < n; j++) {
    y[j] = 0;
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j] * sum;
    sum = y[j] * 0.01 + 1;
  }
  return sum;
}

void scattered(int n, const int *to, const double *a, double *y) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[to[j]] += a[i * n + j];
}

double last_match(int n, const double *a, double *y) {
  double found = 0;
  for (int j = 0; j < n; j++) {
    if (y[j] > 1)
      found = y[j];
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j] * found;
  }
  return found;
}

int logarithms(int n, const double *a, double *y) {
  errno = 0;
  for (int j = 0; j < n; j++) {
    y[j] = log(a[j] - 0.5) > -1;
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j];
    y[j] = exp(100 * y[j]) > 9;
  }
  return errno;
}

void prints(int n, const double *a, double *y) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j] * putchar('a' + i);
}

void stops(int n, const double *a, double *y) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j];
    if (y[j] > 18)
      break;
  }
}

void hinted(int n, const double *a, double *y) {
  for (int j = 0; j < n; j++)
#pragma GCC unroll 2
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j];
}

void hides(int n, int i, const double *a, double *y) {
  for (int j = 0; j < n; j++) {
    y[j] = i;
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j];
  }
}

void in_order(int n, const double *a, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i * n + j] = 2 * a[i * n + j];
}

void sines(int n, const double *a, double *y) {
  for (int j = 0; j < n; j++) {
    y[j] = sin(j + 0.5);
    for (int i = 0; i < n; i++)
      y[j] += a[i * n + j];
  }
}

int main(void) {
  int to[24];
  for (int at = 0; at < 24; at++)
    to[at] = at * at % 5;
  RUN(diagonal(24, (double (*)[50])A));
  RUN(printf("%a ", carried(24, A, B)));
  RUN(scattered(24, to, A, B));
  RUN(printf("%a ", last_match(24, A, B)));
  RUN(printf("%d ", logarithms(24, A, B)));
  RUN(prints(3, A, B));
  RUN(stops(24, A, B));
  RUN(hinted(24, A, B));
  RUN(hides(24, 7, A, B));
  RUN(in_order(24, A, B));
  RUN(sines(24, A, B));
  return 0;
}
