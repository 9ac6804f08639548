/* Transposes a panel of samples, so that a row's dot products with all of them are vector
   operations, and mirrors the triangle, since multiplication commutes. */
enum { WIDE = 32 };

void gram(int n, int features, const float *restrict samples, float *restrict dots) {
#pragma omp parallel for schedule(dynamic)
  for (long left = 0; left < n; left += WIDE) {
    int width = n - left < WIDE ? n - left : WIDE;
    float panel[features][WIDE];
    for (int j = 0; j < WIDE; j++)
      for (int k = 0; k < features; k++)
        panel[k][j] = j < width ? samples[(left + j) * features + k] : 0;
    for (long i = 0; i < left + width; i++) {
      float sum[WIDE] = {0};
      for (int k = 0; k < features; k++)
        for (int j = 0; j < WIDE; j++)
          sum[j] += samples[i * features + k] * panel[k][j];
      for (int j = 0; j < width; j++)
        dots[i * n + left + j] = dots[(left + j) * n + i] = sum[j];
    }
  }
}
