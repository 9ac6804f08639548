#include "bench.h"

void gravity(int n, const double *x, const double *y, const double *z, const double *mass,
             double *ax, double *ay, double *az);

int main(void) {
  int n = 301;
  DOUBLES(x, n);
  DOUBLES(y, n);
  DOUBLES(z, n);
  DOUBLES(mass, n);
  DOUBLES(ax, n);
  DOUBLES(ay, n);
  DOUBLES(az, n);
  while (again())
    gravity(n, x, y, z, mass, ax, ay, az);
}
