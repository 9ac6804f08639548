// Why: Every instantiation compiles the clone, and a struct cannot start from 0.
// Flags: -fopenmp
// Expect: sums=declined:unsupported-region
#include <stdio.h>

struct Pair {
  double x, y;
  void operator+=(const Pair &other) { x += other.x, y += other.y; }
};

template <class T>
void sums(int m, const int *__restrict start, T *__restrict y,
          const T *__restrict a) {
#pragma omp parallel for
  for (int i = 0; i < m; i++)
    for (int j = start[i]; j < start[i + 1]; j++)
      y[i] += a[j];
}

int main() {
  int start[] = {0, 2};
  double y[1] = {}, a[2] = {1, 2};
  Pair py[1] = {}, pa[2] = {{1, 2}, {3, 4}};
  sums(1, start, y, a);
  sums(1, start, py, pa);
  printf("%a %a\n", y[0], py[0].y);
}
