#include "bench.h"

void gram(int n, int features, const float *samples, float *dots);

int main(void) {
  int n = 150, features = 100;
  FLOATS(samples, n * features);
  FLOATS(dots, n * n);
  while (again())
    gram(n, features, samples, dots);
}
