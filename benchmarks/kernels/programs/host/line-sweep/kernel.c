/* The forward elimination of an ADI step: one tridiagonal system for each row of the grid. */
void line_sweep(int n, const double *below, const double *above, double *diagonal, double *rhs) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      double factor = below[i * n + j] / diagonal[i * n + j - 1];
      diagonal[i * n + j] -= factor * above[i * n + j - 1];
      rhs[i * n + j] -= factor * rhs[i * n + j - 1];
    }
}
