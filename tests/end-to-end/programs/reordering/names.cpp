// Why: a counter keeps its type in the new loops.
// Flags: -ffp-contract=off
// Expect: moved_product=fast
#include "../harness.h"
#include <type_traits>

void moved_product(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j] * static_cast<decltype(j)>(2.5) *
                        (std::is_same<decltype(i), int>::value ? 1 : 2);
}

int main() { RUN(moved_product(41, A, B, C)); }
