/* Eight rows at a time up to their diagonal block, so that their sums overlap in the pipeline. */
static inline void rows(int count, long top, long n, const double *restrict lower,
                        const double *restrict b, double *restrict x) {
  const double *row = lower + top * n;
  double rest[8];
  for (int i = 0; i < count; i++)
    rest[i] = b[top + i];
  for (long j = 0; j < top; j++)
    for (int i = 0; i < count; i++)
      rest[i] -= row[i * n + j] * x[j];
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < i; j++)
      rest[i] -= row[i * n + top + j] * x[top + j];
    x[top + i] = rest[i] / row[i * n + top + i];
  }
}

void trisolve(int n, const double *lower, const double *b, double *x) {
  long i = 0;
  for (; i + 8 <= n; i += 8)
    rows(8, i, n, lower, b, x);
  for (; i < n; i++)
    rows(1, i, n, lower, b, x);
}
