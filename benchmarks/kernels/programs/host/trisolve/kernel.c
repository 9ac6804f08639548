/* Solves lower * x = b by forward substitution. */
void trisolve(int n, const double *lower, const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++)
      x[i] -= lower[i * n + j] * x[j];
    x[i] /= lower[i * n + i];
  }
}
