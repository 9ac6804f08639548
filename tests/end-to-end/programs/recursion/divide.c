// Why: halves, thirds and quadrants; the guard refuses overlaps and sizes that do not halve evenly
// Expect: product=both flip=both thirds=both quadrants=both
#include "../harness.h"

static void product(int m, int n, int k, const double *a, const double *b, double *c, int ld) {
  if (m <= 2 && n <= 2 && k <= 2) {
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        for (int p = 0; p < k; p++)
          c[i * ld + j] += a[i * ld + p] * b[p * ld + j];
  } else if (m >= n && m >= k) {
    product(m / 2, n, k, a, b, c, ld);
    product(m - m / 2, n, k, a + m / 2 * ld, b, c + m / 2 * ld, ld);
  } else if (n >= k) {
    product(m, n / 2, k, a, b, c, ld);
    product(m, n - n / 2, k, a, b + n / 2, c + n / 2, ld);
  } else {
    product(m, n, k / 2, a, b, c, ld);
    product(m, n, k - k / 2, a + k / 2, b + k / 2 * ld, c, ld);
  }
}

static void flip(const double *from, double *to, int n, int top, int bottom, int left, int right) {
  if (bottom - top == 1 && right - left == 1) {
    to[left * n + top] = from[top * n + left];
  } else if (bottom - top >= right - left) {
    flip(from, to, n, top, (top + bottom) / 2, left, right);
    flip(from, to, n, (top + bottom) / 2, bottom, left, right);
  } else {
    flip(from, to, n, top, bottom, left, (left + right) / 2);
    flip(from, to, n, top, bottom, (left + right) / 2, right);
  }
}

static void thirds(double *y, const double *x, unsigned long n) {
  if (n < 3) {
    for (unsigned long i = 0; i < n; i++)
      y[i] += 1.5 * x[i];
    return;
  }
  unsigned long part = n / 3;
  thirds(y + 2 * part, x + 2 * part, n - 2 * part);
  thirds(y, x, part);
  thirds(y + part, x + part, part);
}

static void quadrants(double *sum, const double *term, int n, int ld) {
  if (n <= 1) {
    *sum += *term;
    return;
  }
  int h = n / 2;
  for (int down = 0; down < 2; down++)
    for (int across = 0; across < 2; across++)
      quadrants(sum + down * h * ld + across * h, term + down * h * ld + across * h, h, ld);
}

int main(void) {
  for (int n = 1; n < 19; n++) {
    RUN(product(n, 19 - n, 7, A, B, C, 20));
    RUN(product(n, 9, 7, A, B, C, 8));
    RUN(product(n, 5, 7, A, B, A + 3, 20));
    RUN(flip(A, B, 41, 0, 40, n, 41));
    RUN(flip(A, A, n, 0, n, 0, n));
    RUN(thirds(A, B, 5 * n));
    RUN(thirds(A + 1, A, 5 * n));
    RUN(quadrants(A, B, n, 20));
  }
}
