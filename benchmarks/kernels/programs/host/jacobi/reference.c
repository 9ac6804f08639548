/* Vectorises without run-time tests. */
void jacobi(int n, double h2, const double *restrict f, const double *restrict u,
            double *restrict next) {
  for (long i = 1; i < n - 1; i++)
    for (long at = i * n + 1; at < i * n + n - 1; at++)
      next[at] = 0.25 * (u[at - n] + u[at + n] + u[at - 1] + u[at + 1] - h2 * f[at]);
}
