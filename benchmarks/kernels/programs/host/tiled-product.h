/* c += a * b for the references: a tile of c stays in registers, beside a packed panel of b. Each
   element still adds its products in the order of p. */
enum { TALL = 3, WIDE = 8, DEEP = 256 };

static inline void tile(int depth, const double *restrict a, const double *restrict panel,
                        double *restrict c, long pitch) {
  double sum[TALL][WIDE];
  for (int i = 0; i < TALL; i++)
    for (int j = 0; j < WIDE; j++)
      sum[i][j] = c[i * pitch + j];
  for (long p = 0; p < depth; p++)
    for (int i = 0; i < TALL; i++)
      for (int j = 0; j < WIDE; j++)
        sum[i][j] += a[i * pitch + p] * panel[p * WIDE + j];
  for (int i = 0; i < TALL; i++)
    for (int j = 0; j < WIDE; j++)
      c[i * pitch + j] = sum[i][j];
}

static inline void edge(int m, int n, int k, const double *restrict a, const double *restrict b,
                        double *restrict c, long pitch) {
  for (long i = 0; i < m; i++)
    for (long p = 0; p < k; p++)
      for (long j = 0; j < n; j++)
        c[i * pitch + j] += a[i * pitch + p] * b[p * pitch + j];
}

static inline void tiled_product(int m, int n, int k, const double *restrict a,
                                 const double *restrict b, double *restrict c, long pitch) {
  _Alignas(64) double panel[DEEP * WIDE];
  int rows = m - m % TALL, columns = n - n % WIDE;
  for (int top = 0; top < k; top += DEEP) {
    int depth = k - top < DEEP ? k - top : DEEP;
    for (int left = 0; left < columns; left += WIDE) {
      for (long p = 0; p < depth; p++)
        for (int j = 0; j < WIDE; j++)
          panel[p * WIDE + j] = b[(top + p) * pitch + left + j];
      for (int i = 0; i < rows; i += TALL)
        tile(depth, a + i * pitch + top, panel, c + i * pitch + left, pitch);
    }
  }
  edge(rows, n - columns, k, a, b + columns, c + columns, pitch);
  edge(m - rows, n, k, a + rows * pitch, b, c + rows * pitch, pitch);
}
