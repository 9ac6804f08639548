/* Several rows at a time, so that their divisions overlap, with the recurrences in registers. */
enum { TALL = 6 };

static inline void rows(int count, long n, const double *restrict below,
                        const double *restrict above, double *restrict diagonal,
                        double *restrict rhs) {
  double pivot[TALL], carried[TALL];
  for (int i = 0; i < count; i++)
    pivot[i] = diagonal[i * n], carried[i] = rhs[i * n];
  for (long j = 1; j < n; j++)
    for (int i = 0; i < count; i++) {
      long at = i * n + j;
      double factor = below[at] / pivot[i];
      diagonal[at] = pivot[i] = diagonal[at] - factor * above[at - 1];
      rhs[at] = carried[i] = rhs[at] - factor * carried[i];
    }
}

void line_sweep(int n, const double *below, const double *above, double *diagonal, double *rhs) {
#pragma omp parallel for
  for (long i = 0; i < n; i += TALL)
    if (i + TALL <= n)
      rows(TALL, n, below + i * n, above + i * n, diagonal + i * n, rhs + i * n);
    else
      for (long at = i * n; at < (long)n * n; at += n)
        rows(1, n, below + at, above + at, diagonal + at, rhs + at);
}
