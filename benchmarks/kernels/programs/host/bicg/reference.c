/* Four rows at a time: their sums overlap in the pipeline, and s is updated once for all. */
static inline void rows(int count, long n, const double *restrict a, const double *restrict p,
                        const double *restrict r, double *restrict q, double *restrict s) {
  double sum[4] = {0};
  for (long j = 0; j < n; j++) {
    double column = s[j];
    for (int i = 0; i < count; i++) {
      column += r[i] * a[i * n + j];
      sum[i] += a[i * n + j] * p[j];
    }
    s[j] = column;
  }
  for (int i = 0; i < count; i++)
    q[i] = sum[i];
}

void bicg(int n, const double *a, const double *p, const double *r, double *q, double *s) {
  for (int j = 0; j < n; j++)
    s[j] = 0;
  long i = 0;
  for (; i + 4 <= n; i += 4)
    rows(4, n, a + i * n, p, r + i, q + i, s);
  for (; i < n; i++)
    rows(1, n, a + i * n, p, r + i, q + i, s);
}
