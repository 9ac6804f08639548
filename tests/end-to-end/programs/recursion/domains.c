// Why: rectangular, triangular and strided domains, upwards and downwards, with empty sizes too
// Expect: product=both solve=both every_third=fast backwards=fast in_place=both
#include "../harness.h"

static void product(int n, const double *a, const double *b, double *c, int i, int j, int k) {
  if (i >= n)
    return;
  if (j >= n) {
    product(n, a, b, c, i + 1, 0, 0);
  } else if (k >= n) {
    product(n, a, b, c, i, j + 1, 0);
  } else {
    c[i * n + j] += a[i * n + k] * b[k * n + j];
    product(n, a, b, c, i, j, k + 1);
  }
}

static void solve(int n, const double *l, double *x, int i, int j) {
  if (i == n)
    return;
  if (j < i) {
    x[i] -= l[i * n + j] * x[j];
    solve(n, l, x, i, j + 1);
  } else {
    x[i] /= l[i * n + i];
    solve(n, l, x, i + 1, 0);
  }
}

static void every_third(double *x, long at, long end) {
  if (at >= end)
    return;
  every_third(x, at + 3, end);
  x[at] += x[at + 3];
}

static void backwards(double *x, unsigned left) {
  if (left == 0)
    return;
  x[0] = x[0] * 0.5 + x[1];
  backwards(x + 1, left - 1);
  x[1] -= x[0];
}

static void in_place(int n, double (*to)[16], double (*from)[16], int i, int j) {
  if (j == n)
    return;
  if (i == n)
    return in_place(n, to, from, 0, j + 1);
  to[i][j] += 2 * from[i][j];
  in_place(n, to, from, i + 1, j);
}

int main(void) {
  for (int n = 0; n < 12; n++) {
    RUN(product(n, A, B, C, 0, 0, 0));
    RUN(product(n, A, A + 3, A + 1, 0, 0, 0));
    RUN(product(n, A, B, C, 1, 2, 1));
    RUN(solve(n, A, B, 0, 0));
    RUN(solve(n + 3, A, A + 2, 2, 1));
    RUN(every_third(A, n, 9));
    RUN(backwards(A, n + 1));
    RUN(in_place(n, (double (*)[16])A, (double (*)[16])B, 0, 0));
    RUN(in_place(n, (double (*)[16])(A + 15), (double (*)[16])A, 0, 0));
  }
}
