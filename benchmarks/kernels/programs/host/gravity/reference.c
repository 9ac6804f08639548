#include <math.h>

/* The divider is the limit, so each pair's root is taken once, in vectors. A body still meets the
   others in their order: those before it have added theirs, and its own sum is a second pass. */
void gravity(int n, const double *restrict x, const double *restrict y, const double *restrict z,
             const double *restrict mass, double *restrict ax, double *restrict ay,
             double *restrict az) {
  double pull[n];
  for (int i = 0; i < n; i++)
    ax[i] = ay[i] = az[i] = 0;
  for (int i = 0; i < n; i++) {
    for (int j = i + 1; j < n; j++) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double r2 = dx * dx + dy * dy + dz * dz + 1e-6;
      double cube = r2 * sqrt(r2), back = mass[i] / cube;
      pull[j] = mass[j] / cube;
      ax[j] -= back * dx, ay[j] -= back * dy, az[j] -= back * dz;
    }
    for (int j = i + 1; j < n; j++) {
      ax[i] += pull[j] * (x[j] - x[i]);
      ay[i] += pull[j] * (y[j] - y[i]);
      az[i] += pull[j] * (z[j] - z[i]);
    }
  }
}
