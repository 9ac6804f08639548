// Why: the clone sets a variable of the element's type to 0, which a struct does not allow.
// Flags: -fopenmp
// Rebuild: -DELEMENT=Pair
#include <cstdio>

struct Pair {
  double first, second;
  void operator+=(const Pair &other) { first += other.first, second += other.second; }
  explicit operator double() const { return first + second; }
};

#ifndef ELEMENT
#define ELEMENT double
#endif

void sum(ELEMENT *y, const ELEMENT *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j != i)
        y[i] += x[j];
}

int main() {
  static ELEMENT x[8], y[8];
  sum(y, x, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", double(y[i]));
}
