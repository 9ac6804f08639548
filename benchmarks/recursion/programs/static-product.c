/* Static counters: one frame for each multiplication, so it needs a large stack. */
#include <stdio.h>
#include <time.h>

#define SIZE 200

static double left[SIZE][SIZE], right[SIZE][SIZE], result[SIZE][SIZE];

void product(double a[SIZE][SIZE], double b[SIZE][SIZE], double c[SIZE][SIZE]) {
  static int i, j, k;
  if (i >= SIZE)
    return;
  if (j < SIZE) {
    if (k < SIZE) {
      c[i][j] += a[i][k] * b[k][j];
      k++;
      product(a, b, c);
    }
    k = 0;
    j++;
    product(a, b, c);
  }
  j = 0;
  i++;
  product(a, b, c);
}

int main(void) {
  for (int i = 0; i < SIZE; i++)
    for (int j = 0; j < SIZE; j++)
      left[i][j] = (i + j) % 13 / 7.0, right[i][j] = (i * j) % 17 / 3.0, result[i][j] = 1;
  clock_t start = clock();
  product(left, right, result);
  fprintf(stderr, "seconds=%.6f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
  unsigned long long hash = 0;
  for (size_t at = 0; at < sizeof result; at++)
    hash = hash * 31 + ((const unsigned char *)result)[at];
  printf("%016llx\n", hash);
}
