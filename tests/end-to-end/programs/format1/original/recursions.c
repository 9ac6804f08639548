long ways(int n, int k) {
  if (k <= 0 || k >= n)
    return 1;
  return ways(n - 1, k - 1) + ways(n - 1, k);
}

void smooth(int n, const double *w, double *y) {
  static int i = 0;
  if (i >= n)
    return;
  i++;
  smooth(n, w, y);
  i--;
  y[i] += w[i];
}
