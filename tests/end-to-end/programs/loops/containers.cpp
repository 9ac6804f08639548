// Why: references, range-based loops, std::vector, members, lambdas and templates.
#include <cstdio>
#include <limits>
#include <vector>

using Vector = std::vector<long>;

void twice(Vector &values) {
  for (long &each : values) // loop: parallel
    each *= 2;
}

long total(const Vector &values) {
  long sum = 0;
  for (long each : values) // loop: parallel reduction(+:sum)
    sum += each;
  return sum;
}

// Both may be one vector.
void mirror(Vector &to, const Vector &from) {
  for (std::size_t i = 0; i < from.size(); i++) // loop: serial
    to[i] += from[from.size() - 1 - i];
}

// The step may be an element.
void advance(long *values, int n, const long &step) {
  for (int i = 0; i < n; i++) // loop: serial alias(values,step)
    values[i] += step;
}

template <typename T> T largest(const T *values, int n) {
  T top = std::numeric_limits<T>::lowest();
  for (int i = 0; i < n; i++) // loop: parallel reduction(max:top)
    if (values[i] > top)
      top = values[i];
  return top;
}

// One instantiation of two carries a dependence.
template <int Lag> void smear(long *values, int n) {
  for (int i = Lag; i < n; i++) // loop: serial flow(values,1)
    values[i] += values[i - Lag];
}

struct Grid {
  long cells[4][5];
  void fill(long seed) {
    for (int i = 0; i < 4; i++)   // loop: parallel
      for (int j = 0; j < 5; j++) // loop: parallel
        cells[i][j] = seed * i + j;
  }
};

int main() {
  Vector a(20), b(20), grown;
  auto square = [](long x) { return x * x; };
  for (std::size_t i = 0; i < a.size(); i++) // loop: parallel
    a[i] = square(i) % 17;
  for (int i = 0; i < 20; i++) // loop: parallel
    b[i] = a[19 - i];
  for (int i = 1; i < 20; i++) // loop: serial flow(b,1)
    b[i] += b[i - 1];
  for (long each : b) // loop: serial
    grown.push_back(each + 1);
  twice(a);
  mirror(a, a);
  advance(a.data(), 20, a[3]);
  smear<0>(a.data(), 20);
  smear<1>(a.data(), 20);
  Grid grid;
  grid.fill(3);
  const double reals[] = {0.5, 2.5, -1, 2};
  std::printf("%ld %ld %ld %a\n", total(a), total(grown), largest(grid.cells[2], 5),
              largest(reals, 4));
  for (long each : a)
    std::printf("%ld\n", each);
}
