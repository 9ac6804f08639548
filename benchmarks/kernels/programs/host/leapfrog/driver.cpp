#include "bench.h"

namespace md {
void leapfrog(int n, float dt, const float *mass, const float *fx, const float *fy, const float *fz,
              float *vx, float *vy, float *vz, float *x, float *y, float *z);
}

int main() {
  int n = 5000;
  FLOATS(mass, n);
  FLOATS(fx, n);
  FLOATS(fy, n);
  FLOATS(fz, n);
  FLOATS(vx, n);
  FLOATS(vy, n);
  FLOATS(vz, n);
  FLOATS(x, n);
  FLOATS(y, n);
  FLOATS(z, n);
  while (again())
    md::leapfrog(n, 1e-3f, mass, fx, fy, fz, vx, vy, vz, x, y, z);
}
