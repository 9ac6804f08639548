// Why: sums side by side need rows that lie apart, and leave a constant constant.
// Flags: -ffp-contract=off
// Expect: moved_rows=fast,original,original
#include "../harness.h"

void moved_rows(int n, double **a, const double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i][j] * x[j];
    a[i][0] = sum;
  }
}

template <int Value> int number() { return Value; }

void has_constant(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    const int special = 3, bonus = static_cast<int>(y[i] * 9);
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum + bonus + number<special>();
  }
}

int main() {
  enum { N = 21 };
  double *rows[N];
  const int strides[] = {N, 0, 1};
  for (int stride : strides) {
    for (int i = 0; i < N; i++)
      rows[i] = A + i * stride;
    RUN(moved_rows(N, rows, B));
  }
  RUN(has_constant(N, A, B, C));
}
