#include "bench.h"

void shallow_water(int n, float gravity, float depth, const float *h, const float *u,
                   const float *v, float *new_h, float *new_u, float *new_v);

int main(void) {
  int n = 150;
  FLOATS(h, n * n);
  FLOATS(u, n * n);
  FLOATS(v, n * n);
  FLOATS(new_h, n * n);
  FLOATS(new_u, n * n);
  FLOATS(new_v, n * n);
  while (again())
    shallow_water(n, 0.098f, 0.04f, h, u, v, new_h, new_u, new_v);
}
