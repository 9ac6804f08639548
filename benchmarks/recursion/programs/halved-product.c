/* Halves the longest of the three sides, down to LEAF. */
#include <stdio.h>
#include <time.h>

#define SIZE 999

void product(int m, int n, int k, const double *a, const double *b, double *c, int pitch) {
  if (m <= LEAF && n <= LEAF && k <= LEAF) {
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

static double left[SIZE * SIZE], right[SIZE * SIZE], result[SIZE * SIZE];

int main(void) {
  volatile int size = SIZE;
  for (int at = 0; at < SIZE * SIZE; at++)
    left[at] = at % 13 / 7.0, right[at] = at % 17 / 3.0, result[at] = 1;
  clock_t start = clock();
  product(size, size, size, left, right, result, size);
  fprintf(stderr, "seconds=%.6f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
  unsigned long long hash = 0;
  for (size_t at = 0; at < sizeof result; at++)
    hash = hash * 31 + ((const unsigned char *)result)[at];
  printf("%016llx\n", hash);
}
