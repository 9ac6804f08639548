#include "bench.h"

void lennard_jones(int n, const float *x, const float *y, const float *z, float *fx, float *fy,
                   float *fz);

int main(void) {
  int n = 7 * 7 * 7;
  FLOATS(x, n);
  FLOATS(y, n);
  FLOATS(z, n);
  FLOATS(fx, n);
  FLOATS(fy, n);
  FLOATS(fz, n);
  for (int i = 0; i < n; i++)
    x[i] += i % 7 * 2, y[i] += i / 7 % 7 * 2, z[i] += i / 49 * 2;
  while (again())
    lennard_jones(n, x, y, z, fx, fy, fz);
}
