/* Blends two matrix-vector products, with OpenACC. Prints a checksum of the
   result, and on standard error the time that the products took. */
#include <stdio.h>
#include <time.h>

enum { SIZE = 256, PASSES = 2000 };

/* A store to one sum might change the other, so compilers load and store both
   in every iteration. */
void blend(int n, const double *a, const double *b, const double *x,
           double *first, double *y) {
#pragma acc parallel loop copyin(a[0:n * n], b[0:n * n], x[0:n]) \
    copyout(first[0:n], y[0:n])
  for (int i = 0; i < n; i++) {
    first[i] = 0;
    y[i] = 0;
    for (int j = 0; j < n; j++) {
      first[i] += a[i * n + j] * x[j];
      y[i] += b[i * n + j] * x[j];
    }
    y[i] = 0.25 * first[i] + 0.75 * y[i];
  }
}

static double pool[5][SIZE * SIZE];
double *arrays[5];

int main(void) {
  for (int a = 0; a < 5; a++) {
    arrays[a] = pool[a];
    for (int i = 0; i < SIZE * SIZE; i++)
      arrays[a][i] = (i * 7 + a * 13) % 31 / 29.0;
  }

  clock_t start = clock();
  for (int pass = 0; pass < PASSES; pass++)
    blend(SIZE, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]);
  fprintf(stderr, "seconds=%.4f\n", (double)(clock() - start) / CLOCKS_PER_SEC);

  double sum = 0;
  for (int i = 0; i < SIZE; i++)
    sum += arrays[4][i];
  printf("%a\n", sum);
  return 0;
}
