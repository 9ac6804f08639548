// Why: The guard tests a template parameter that has no name.
// Flags: -fopenmp
// Expect: sums=declined:unsupported-declaration
#include <stdio.h>
#include <type_traits>

template <class T, class = typename std::enable_if<
                       std::is_floating_point<T>::value>::type>
void sums(int n, T *y, const T *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j];
}

int main() {
  double y[2] = {}, a[2] = {1, 2};
  sums(2, y, a);
  printf("%a\n", y[1]);
}
