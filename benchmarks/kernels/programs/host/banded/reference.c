/* Away from the ends no test is needed, and a block of rows stays in vector registers. */
enum { TALL = 8 };

void banded(int n, int half, const double *restrict diagonals, const double *restrict x,
            double *restrict y) {
  for (long i = 0; i < n;)
    if (i >= half && i + TALL + half <= n) {
      double sum[TALL] = {0};
      for (long d = -half; d <= half; d++)
        for (int row = 0; row < TALL; row++)
          sum[row] += diagonals[(d + half) * n + i + row] * x[i + row + d];
      for (int row = 0; row < TALL; row++)
        y[i++] = sum[row];
    } else {
      double sum = 0;
      for (long d = i < half ? -i : -half; d <= half && i + d < n; d++)
        sum += diagonals[(d + half) * n + i] * x[i + d];
      y[i++] = sum;
    }
}
