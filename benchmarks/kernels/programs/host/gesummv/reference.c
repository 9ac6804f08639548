/* Several rows at a time, so that their sums overlap in the pipeline. */
enum { TALL = 4 };

void gesummv(int n, double alpha, double beta, const double *restrict a, const double *restrict b,
             const double *restrict x, double *restrict tmp, double *restrict y) {
#pragma acc parallel loop copyin(a[0:n * n], b[0:n * n], x[0:n]) copyout(tmp[0:n], y[0:n])
  for (long top = 0; top < n; top += TALL) {
    double first[TALL] = {0}, second[TALL] = {0};
    int count = n - top < TALL ? n - top : TALL;
    if (count == TALL)
      for (long j = 0; j < n; j++)
        for (int i = 0; i < TALL; i++) {
          first[i] += a[(top + i) * n + j] * x[j];
          second[i] += b[(top + i) * n + j] * x[j];
        }
    else
      for (int i = 0; i < count; i++)
        for (long j = 0; j < n; j++) {
          first[i] += a[(top + i) * n + j] * x[j];
          second[i] += b[(top + i) * n + j] * x[j];
        }
    for (int i = 0; i < count; i++) {
      tmp[top + i] = first[i];
      y[top + i] = alpha * first[i] + beta * second[i];
    }
  }
}
