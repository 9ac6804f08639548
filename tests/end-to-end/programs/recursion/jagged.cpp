// Why: rows behind pointers or in vectors may repeat or overlap, in any order and number
// Expect: product=both flip=both by_columns=both swap_rows=declined:call-order
#include "../harness.h"
#include <vector>

static void product(double **a, double **b, double **c, int i, int j, int k, int n) {
  if (n == 1) {
    c[i][j] += a[i][k] * b[k][j];
    return;
  }
  int h = n / 2;
  for (int x = 0; x < 2; x++)
    for (int y = 0; y < 2; y++) {
      product(a, b, c, i + x * h, j + y * h, k, h);
      product(a, b, c, i + x * h, j + y * h, k + h, h);
    }
}

using Matrix = std::vector<std::vector<float>>;
static void flip(const Matrix &from, Matrix &to, int i, int j, int height, int width) {
  if (height == 1 && width == 1) {
    to[j][i] = from[i][j];
  } else if (height > width) {
    flip(from, to, i, j, height / 2, width);
    flip(from, to, i + height / 2, j, height - height / 2, width);
  } else {
    flip(from, to, i, j, height, width / 2);
    flip(from, to, i, j + width / 2, height, width - width / 2);
  }
}

static void by_columns(double **m, const double *x, int n, int i, int j) {
  if (j >= n)
    return;
  if (i >= n)
    return by_columns(m, x, n, 0, j + 1);
  m[i][j] = m[i][j] * 0.5 + x[j] * i;
  by_columns(m, x, n, i + 1, j);
}

static void swap_rows(double **m, int i, int n) {
  if (n == 1) {
    m[i][0] += i;
    m[i] = m[i + 1];
    return;
  }
  swap_rows(m, i + n / 2, n - n / 2);
  swap_rows(m, i, n / 2);
}

static std::vector<double *> rows(double *start, int count, int pitch) {
  std::vector<double *> all;
  for (int i = 0; i < count; i++)
    all.push_back(start + i * 5 % count * pitch);
  return all;
}

int main() {
  for (int n = 1; n <= 16; n *= 2)
    for (int pitch : {n, n - 1, 0}) {
      auto a = rows(A, n, n), b = rows(B, n, pitch), c = rows(C, n, pitch);
      RUN(product(a.data(), b.data(), c.data(), 0, 0, 0, n));
      RUN(product(b.data(), b.data(), a.data(), 0, 0, 0, n));
      RUN(product(a.data(), b.data(), a.data(), 0, 0, 0, n));
      RUN(by_columns(c.data(), A, n, 0, 0));
      RUN(by_columns(a.data(), A + 1, n, 0, 0));
      RUN(swap_rows(rows(A, n + 1, n).data(), 0, n));
    }
  RUN(by_columns(nullptr, nullptr, 0, 0, 0));
  Matrix from(35, std::vector<float>(35)), to = from;
  for (int i = 0; i < 35 * 35; i++)
    from[i / 35][i % 35] = i;
  flip(from, to, 0, 1, 35, 34);
  flip(to, to, 0, 0, 9, 9);
  for (auto &row : to)
    printf("%g %g %g\n", row[0], row[5], row[34]);
}
