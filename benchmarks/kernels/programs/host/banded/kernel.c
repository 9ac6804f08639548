/* y = a * x, for a matrix that is stored as its 2 * half + 1 diagonals. */
void banded(int n, int half, const double *diagonals, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int d = -half; d <= half; d++)
      if (i + d >= 0 && i + d < n)
        y[i] += diagonals[(d + half) * n + i] * x[i + d];
  }
}
