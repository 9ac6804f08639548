// Why: templates, references, members and namespaces keep their meaning in a clone.
// Flags: -fopenmp -ffp-contract=off
// Expect: product=fast,fast,fast largest=fast aliased=fast step=fast
// Expect: through_this=fast captured=fast
#include "../harness.h"
#include <algorithm>
#include <cmath>

template <class T, int N> void product(const T *a, T *y) {
#pragma omp target teams distribute map(to: a[0:N * N]) map(y[0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      y[i] += a[i * N + j] / 3;
}

namespace grid {
int size = 9;
using real = double;

void largest(const real *a, real *y) {
#pragma omp parallel for
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      y[i] = std::max(y[i], std::sqrt(a[i * size + j]));
}
} // namespace grid

void aliased(const int &n, const double (&a)[SIZE], double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double &sum = y[i];
    for (int j = std::max(i - 2, 0); j < std::min(i + 3, n); j++)
      sum += j < i ? a[j] : a[i];
  }
}

struct Solver {
  double *data;

  void step(int n, const double *x) {
    double *y = data;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += x[j];
  }

  void through_this(int n, double *y) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += data[j];
  }
};

void captured(int n, const double *x, double *y) {
  [=] {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += x[j];
  }();
}

int main() {
  float a[16] = {1, 2, 3, 4, 5}, y[4] = {};
  int b[4] = {7, 8, 9, 10}, z[2] = {};
  RUN(product<double, 9>(A, B));
  product<float, 4>(a, y);
  product<int, 2>(b, z);
  printf("%a %d\n", y[0], z[1]);
  RUN(grid::largest(A, B));
  static double table[SIZE] = {0.1, 0.7};
  RUN(aliased(9, table, B));
  RUN(Solver{A}.step(9, B));
  RUN(Solver{A}.through_this(9, B));
  RUN(captured(9, A, B));
}
