#include <math.h>

/* The divider is the limit, so each pair's root is taken once, and its two divisions are
   adjacent. A body still meets the others in their order: those before it have added theirs. */
void gravity(int n, const double *restrict x, const double *restrict y, const double *restrict z,
             const double *restrict mass, double *restrict ax, double *restrict ay,
             double *restrict az) {
  for (int i = 0; i < n; i++)
    ax[i] = ay[i] = az[i] = 0;
  for (int i = 0; i < n; i++) {
    double sum_x = ax[i], sum_y = ay[i], sum_z = az[i];
    for (int j = i + 1; j < n; j++) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double r2 = dx * dx + dy * dy + dz * dz + 1e-6;
      double cube = r2 * sqrt(r2), on_i = mass[j] / cube, on_j = mass[i] / cube;
      sum_x += on_i * dx, sum_y += on_i * dy, sum_z += on_i * dz;
      ax[j] -= on_j * dx, ay[j] -= on_j * dy, az[j] -= on_j * dz;
    }
    ax[i] = sum_x, ay[i] = sum_y, az[i] = sum_z;
  }
}
