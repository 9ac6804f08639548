// Why: iterations run side by side, but only those that cannot tell.
// Why: The names that start with `moved` are reordered.
// Flags: -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: moved_rows=both moved_columns=fast moved_product=fast moved_triangle=fast
// Expect: moved_last=fast moved_divided=fast moved_members=fast moved_fixed=fast
// Expect: reads_next=declined:loop-order reads_diagonal=declined:loop-order
// Expect: shifts=fast counts=declined:loop-order sets_errno=declined:no-benefit
#include "../harness.h"
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>

#define N 32
#define AT(a, i, j) a[(i) * n + (j)]

void moved_rows(int n, const double *a, const double *x, double *y, double *s) {
  int i, j = -1;
  for (i = 0; i < n; i++) {
    y[i] = 0; // A comment ends this line.
    for (j = 0; j < n; j++) {
      const double each = AT(a, i, j);
      s[j] += each * x[i];
      y[i] += each * x[j];
    }
    y[i] *= 0.5;
  }
  s[n] = i + 100 * j;
}

void moved_columns(size_t n, const double *a, const double *x, double *y) {
  if (n % 2) for (size_t i = 0; i < n; i++) for (size_t j = 0; j < n; j++) y[i] += AT(a, j, i) * x[j];
  else y[0] = x[0];
}

void moved_product(int m, int n, int depth, const double *a, const double *b, double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      AT(c, i, j) *= 0.25;
      for (int k = 0; k < depth; k++)
        AT(c, i, j) += a[i * depth + k] * AT(b, k, j);
      AT(c, i, j) -= 1;
    }
}

void moved_triangle(int n, const double *lower, const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++)
      x[i] -= AT(lower, i, j) * x[j];
    x[i] /= n + AT(lower, i, i);
  }
}

// A counter may come as near to its limit as in the original.
void moved_last(int from, int to, int n, const double *x, double *y) {
  for (int i = from; i <= to; i++)
    for (int j = 0; j < n; j++)
      y[i - from] += x[j] * x[(i - from) + j];
}

// Without a column, nothing divides by zero.
void moved_divided(int m, int n, int cells, const double *a, const double *b, double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < cells / n; k++)
        AT(c, i, j) += a[i + k] * AT(b, k, j);
}

struct pair { double sum, weight; };
void moved_members(int n, const double *x, struct pair *p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      p[i].sum += p[j].weight * x[j];
}

// No iteration is left over.
void moved_fixed(double (*a)[N], double (*b)[N], double (*c)[N]) {
  for (size_t i = 0; i < N; i++)
    for (size_t j = 0; j < N; j++)
      for (size_t k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
}

void reads_next(int n, const double *a, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += AT(a, i, j) * y[i + 1];
}

void reads_diagonal(int n, const double *a, double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      x[i] -= AT(a, i, j) * x[j + 2];
}

void shifts(int n, const double *a, double *y, double *s) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      s[j] = s[j + 1] * 0.5;
      y[i] += AT(a, i, j) * s[j];
    }
}

void counts(int n, const double *a, double *y) {
  double weight = 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += AT(a, i, j) * (weight *= 0.99);
}

__attribute__((noinline)) void sets_errno(int n, const double *a, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += fmin(1, fabs(log(AT(a, i, j))));
}

int main(void) {
  for (volatile int size = 0; size < 38; size++) {
    const int n = size;
    RUN(moved_rows(n, A, B, C, D));
    RUN(moved_rows(n, A, B, B + 1, D));
    RUN(moved_columns(n, A, B, C));
    RUN(moved_product(n, 37 - n, n % 11, A, B, C));
    RUN(moved_triangle(n, A, B, C));
    RUN(moved_last(INT_MAX - 1 - n, INT_MAX - 1, 5, A, B));
    RUN(moved_last(INT_MIN + 1, INT_MIN + n, 5, A, B));
    RUN(moved_divided(5, n, 60, A, B, C));
    RUN(moved_members(n, A, (struct pair *)B));
    RUN(reads_next(n, A, B));
    RUN(reads_diagonal(n, A, B));
    RUN(shifts(n, A, B, C));
    RUN(counts(n, A, B));
  }
  RUN(moved_fixed((double(*)[N])A, (double(*)[N])B, (double(*)[N])C));
  RUN(A[7] = -1, A[8] = 0, sets_errno(8, A, B), printf("%d\n", errno == ERANGE));
}
