#include <math.h>

/* The softened acceleration of each body by all bodies. */
void gravity(int n, const double *x, const double *y, const double *z, const double *mass,
             double *ax, double *ay, double *az) {
  for (int i = 0; i < n; i++) {
    ax[i] = ay[i] = az[i] = 0;
    for (int j = 0; j < n; j++) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double r2 = dx * dx + dy * dy + dz * dz + 1e-6;
      double pull = mass[j] / (r2 * sqrt(r2));
      ax[i] += pull * dx;
      ay[i] += pull * dy;
      az[i] += pull * dz;
    }
  }
}
