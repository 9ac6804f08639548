// Why: Every instantiation compiles the guard, which takes a view class for a pointer.
// Flags: -fopenmp
// Expect: sums=declined:unsupported-region
#include <stdio.h>

struct View {
  double *data;
  double &operator[](int i) const { return data[i]; }
};

template <class Array> void sums(int n, Array y, const double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j];
}

int main() {
  double y[2] = {}, a[2] = {1, 2};
  sums(2, y, a);
  sums(2, View{y}, a);
  printf("%a\n", y[1]);
}
