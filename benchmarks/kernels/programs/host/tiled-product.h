/* c += a * b for the references. A tile of a stays in registers while rows of b and c stream past
   in vectors. Each element still adds its products in the order of p. With 16 vector registers
   this beats a tile of c beside a packed panel of b. */
enum { TALL = 2, DEEP = 4 };

static inline void tile(int tall, int deep, int n, const double *restrict a,
                        const double *restrict b, double *restrict c, long pitch) {
  for (long j = 0; j < n; j++)
    for (int i = 0; i < tall; i++) {
      double sum = c[i * pitch + j];
      for (int p = 0; p < deep; p++)
        sum += a[i * pitch + p] * b[p * pitch + j];
      c[i * pitch + j] = sum;
    }
}

static inline void rows(int tall, int n, int k, const double *a, const double *b, double *c,
                        long pitch) {
  long p = 0;
  for (; p + DEEP <= k; p += DEEP)
    tile(tall, DEEP, n, a + p, b + p * pitch, c, pitch);
  for (; p < k; p++)
    tile(tall, 1, n, a + p, b + p * pitch, c, pitch);
}

static inline void tiled_product(int m, int n, int k, const double *a, const double *b, double *c,
                                 long pitch) {
  long i = 0;
  for (; i + TALL <= m; i += TALL)
    rows(TALL, n, k, a + i * pitch, b, c + i * pitch, pitch);
  for (; i < m; i++)
    rows(1, n, k, a + i * pitch, b, c + i * pitch, pitch);
}
