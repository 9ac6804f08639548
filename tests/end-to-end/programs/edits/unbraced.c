void work(int steps, int n, const int *a, int *y) {
  for (int t = 0; t < steps; t++)
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j];
  }
}
