/* c += a * b, by halving the longest side. */
void product(int m, int n, int k, const double *a, const double *b, double *c, int pitch) {
  if (m <= 4 && n <= 4 && k <= 4) {
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        for (int p = 0; p < k; p++)
          c[i * pitch + j] += a[i * pitch + p] * b[p * pitch + j];
  } else if (m >= n && m >= k) {
    product(m / 2, n, k, a, b, c, pitch);
    product(m - m / 2, n, k, a + m / 2 * pitch, b, c + m / 2 * pitch, pitch);
  } else if (n >= k) {
    product(m, n / 2, k, a, b, c, pitch);
    product(m, n - n / 2, k, a, b + n / 2, c + n / 2, pitch);
  } else {
    product(m, n, k / 2, a, b, c, pitch);
    product(m, n, k - k / 2, a + k / 2, b + k / 2 * pitch, c, pitch);
  }
}
