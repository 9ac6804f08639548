/* One Jacobi sweep for Poisson's equation. */
void jacobi(int n, double h2, const double *f, const double *u, double *next) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                                u[i * n + j + 1] - h2 * f[i * n + j]);
}
