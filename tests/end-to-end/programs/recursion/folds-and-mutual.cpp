// Why: results combined after the call keep their sides; cycles of two functions; templates
// Expect: dot=both horner=fast sum_to=fast rows=fast power=fast
#include "../harness.h"
#include <vector>

static double dot(const double *x, const double *y, int n) {
  return n <= 0 ? 0.0 : x[0] * y[0] + dot(x + 1, y + 1, n - 1);
}

static double horner(const std::vector<double> &c, double x, std::size_t i) {
  if (i == c.size())
    return 0;
  return horner(c, x, i + 1) * x - c[i];
}

static long sum_to(int n, long so_far) {
  if (n == 0)
    return so_far;
  return sum_to(n - 1, so_far * 3 % 1000003 + n);
}

static void cells(double *m, int height, int width, int i, int j);
static void rows(double *m, int height, int width, int i) {
  if (i < height)
    cells(m, height, width, i, 1);
}
static void cells(double *m, int height, int width, int i, int j) {
  if (j >= width)
    return rows(m, height, width, i + 1);
  m[i * width + j] += m[i * width + j - 1];
  cells(m, height, width, i, j + 1);
}

template <typename T> T power(T base, int exponent) {
  if (exponent == 0)
    return T(1);
  return base * power(base, exponent - 1);
}

int main() {
  for (int n = 0; n < 9; n++) {
    RUN(C[0] = dot(A, B, n - 1));
    RUN(C[0] = horner(std::vector<double>(A, A + n), 1.1, 0));
    RUN(C[0] = sum_to(n + 1, 7));
    RUN(rows(A, n, 6 - n / 2, 0));
    RUN(C[0] = power(1.1, n + 1) + power(1.3f, n + 1));
  }
}
