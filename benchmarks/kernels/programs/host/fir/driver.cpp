#include "bench.h"

void filter(int n, int taps, const float *weights, const float *input, float *output);

int main() {
  int n = 10000, taps = 31;
  FLOATS(weights, taps);
  FLOATS(input, n + taps - 1);
  FLOATS(output, n);
  while (again())
    filter(n, taps, weights, input, output);
}
