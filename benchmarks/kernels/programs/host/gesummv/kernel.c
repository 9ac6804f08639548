/* y = alpha * a * x + beta * b * x. */
void gesummv(int n, double alpha, double beta, const double *a, const double *b, const double *x,
             double *tmp, double *y) {
#pragma acc parallel loop copyin(a[0:n * n], b[0:n * n], x[0:n]) copyout(tmp[0:n], y[0:n])
  for (int i = 0; i < n; i++) {
    tmp[i] = 0;
    y[i] = 0;
#pragma acc loop seq
    for (int j = 0; j < n; j++) {
      tmp[i] += a[i * n + j] * x[j];
      y[i] += b[i * n + j] * x[j];
    }
    y[i] = alpha * tmp[i] + beta * y[i];
  }
}
