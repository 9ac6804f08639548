/* A matrix product whose three counters are parameters. It walks down the columns of b. */
#include <stdio.h>
#include <time.h>

#ifndef SIZE
#define SIZE 600
#endif

void product(int n, const double *a, const double *b, double *c, int i, int j, int k) {
  if (i >= n)
    return;
  if (j >= n) {
    product(n, a, b, c, i + 1, 0, 0);
  } else if (k >= n) {
    product(n, a, b, c, i, j + 1, 0);
  } else {
    c[i * n + j] += a[i * n + k] * b[k * n + j];
    product(n, a, b, c, i, j, k + 1);
  }
}

static double left[SIZE * SIZE], right[SIZE * SIZE], result[SIZE * SIZE];

int main(void) {
  volatile int size = SIZE;
  for (int at = 0; at < SIZE * SIZE; at++)
    left[at] = at % 13 / 7.0, right[at] = at % 17 / 3.0, result[at] = 1;
  clock_t start = clock();
  product(size, left, right, result, 0, 0, 0);
  fprintf(stderr, "seconds=%.6f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
  unsigned long long hash = 0;
  for (size_t at = 0; at < sizeof result; at++)
    hash = hash * 31 + ((const unsigned char *)result)[at];
  printf("%016llx\n", hash);
}
