/* The two products of a BiCG step in one pass: q = a * p and s = transpose(a) * r. */
void bicg(int n, const double *a, const double *p, const double *r, double *q, double *s) {
  for (int j = 0; j < n; j++)
    s[j] = 0;
  for (int i = 0; i < n; i++) {
    q[i] = 0;
    for (int j = 0; j < n; j++) {
      s[j] += r[i] * a[i * n + j];
      q[i] += a[i * n + j] * p[j];
    }
  }
}
