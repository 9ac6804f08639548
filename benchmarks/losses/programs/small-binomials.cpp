// Pascal's rule at the edge of the triangle, where few calls repeat.
#include <cstdio>

long choose(int n, int k) {
  if (k == 0 || k == n)
    return 1;
  return choose(n - 1, k - 1) + choose(n - 1, k);
}

int degree = 3;

int main() {
  double length = 0;
  for (int sample = 0; sample < 20000; sample++)
    for (int k = 0; k <= degree; k++)
      length += choose(degree + sample % 2, k) * (sample % 100) * 0.01;
  std::printf("%a\n", length);
}
