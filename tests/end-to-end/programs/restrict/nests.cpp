// Why: a nest reaches its arrays through members, captures, containers and accessors.
// Flags: -std=c++20
// Expect: step=fast,original observe=fast,fast vectors=fast,original spans=fast,original
// Expect: arrays=fast,original owned=fast nested=fast by_reference=fast by_copy=fast,original
// Expect: multiply=fast,original
#include "../harness.h"
#include <array>
#include <memory>
#include <span>
#include <vector>

struct Solver {
  int n;
  double *y, *a;
  void step() {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < this->n; j++)
        y[i] += this->a[i * n + j];
  }
};

template <class T> class Totals {
public:
  void observe(const T *batch, int count) {
    for (std::size_t i = 0; i < sums.size(); i++)
      for (int k = 0; k < count; k++)
        sums[i] += batch[k + i];
  }
  T last() const { return sums.back(); }

private:
  std::vector<T> sums = std::vector<T>(5);
};

void vectors(const std::vector<double> &x, std::vector<double> &y) {
  for (std::size_t i = 0; i < y.size(); i++)
    for (std::size_t k = 0; k < x.size(); k++)
      y[i] += x[k];
}

void spans(std::span<const double> x, std::span<double> y) {
  for (std::size_t i = 0; i < y.size(); i++)
    for (std::size_t k = 0; k < x.size(); k++)
      y[i] += x[k];
}

struct Pair {
  std::array<double, 6> *x, *y;
};
void arrays(const Pair &p) {
  for (int i = 0; i < 6; i++)
    for (int k = 0; k < 6; k++)
      (*p.y)[i] += (*p.x)[k];
}

void owned(int n, const std::unique_ptr<double[]> &y, const double *x) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += x[k];
}

using Table = std::vector<std::vector<double>>;
void nested(int n, Table &c, const Table &a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
}

void by_reference(int n, double *y, const double *x) {
  auto work = [&](int first) {
    for (int i = first; i < n; i++)
      for (int k = 0; k < n; k++)
        y[i] += x[k];
  };
  fflush(stdout);
  work(1);
}

auto by_copy(int n, double *y, const double *x) {
  return [=] {
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        y[i] += x[k];
  };
}

class Matrix {
public:
  Matrix(double *cells, long order) : cells(cells), order(order) {}
  long size() const { return order; }
  double &operator()(long r, long c) const { return cells[r * order + c]; }

private:
  double *cells;
  long order;
};
void multiply(const Matrix &a, const Matrix &c) {
  for (long i = 0; i < c.size(); i++)
    for (long j = 0; j < c.size(); j++)
      for (long k = 0; k < a.size(); k++)
        c(i, j) += a(i, k) * a(k, j);
}

int main() {
  RUN(Solver{9, A, B}.step());
  RUN(Solver{9, A + 80, A}.step());
  Totals<double> wide;
  Totals<float> narrow;
  const float few[9] = {0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f};
  wide.observe(A, 9), narrow.observe(few, 3);
  std::vector<double> x(A, A + 5), y(B, B + 7);
  vectors(x, y), vectors(y, y);
  RUN(spans({A, 5}, {A + 5, 7}));
  RUN(spans({A, 5}, {A + 4, 7}));
  std::array<double, 6> first = {0.1, 0.2, 0.3}, second = {};
  arrays({&first, &second}), arrays({&second, &second});
  auto own = std::make_unique<double[]>(4);
  owned(4, own, A);
  Table c(3, x), a(3, y);
  volatile int unknown = 3; // A compiler could fold a nest of a known small size.
  nested(unknown, c, a);
  printf("%a %a %a %a %a %a\n", wide.last(), narrow.last(), y[6], second[5], own[3], c[2][1]);
  RUN(by_reference(9, A, B));
  RUN(by_copy(9, A, B)());
  RUN(by_copy(9, A + 8, A)());
  RUN(multiply({A, 4}, {A + 16, 4}));
  RUN(multiply({A, 4}, {A + 15, 4}));
}
