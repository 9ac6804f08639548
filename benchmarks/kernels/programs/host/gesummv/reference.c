/* Two rows at a time, which makes four independent sums. An odd last row is its own partner. */
void gesummv(int n, double alpha, double beta, const double *restrict a, const double *restrict b,
             const double *restrict x, double *restrict tmp, double *restrict y) {
#pragma acc parallel loop copyin(a[0:n * n], b[0:n * n], x[0:n]) copyout(tmp[0:n], y[0:n])
  for (long i = 0; i < n; i += 2) {
    long k = i + 1 < n ? i + 1 : i;
    double a_i = 0, b_i = 0, a_k = 0, b_k = 0;
#pragma acc loop seq
    for (long j = 0; j < n; j++) {
      a_i += a[i * n + j] * x[j];
      b_i += b[i * n + j] * x[j];
      a_k += a[k * n + j] * x[j];
      b_k += b[k * n + j] * x[j];
    }
    tmp[i] = a_i;
    y[i] = alpha * a_i + beta * b_i;
    tmp[k] = a_k;
    y[k] = alpha * a_k + beta * b_k;
  }
}
