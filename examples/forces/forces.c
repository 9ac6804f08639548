/* Sums the pull of some masses on some probes, with OpenMP offloading. Prints a
   checksum of the result, and on standard error the time that the sums took. */
#include <stdio.h>
#include <time.h>

enum { COUNT = 512, PASSES = 500 };

/* The stores might change any of the other arrays, so compilers load the
   probe's position and both sums again for every mass. */
void pull(int n, const float *x, const float *y, const float *mass, float *fx,
          float *fy) {
#pragma omp target teams distribute parallel for \
    map(to: x[0:n], y[0:n], mass[0:n]) map(tofrom: fx[0:n], fy[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      fx[i] += mass[j] * (x[j] - x[i]);
      fy[i] += mass[j] * (y[j] - y[i]);
    }
}

static float pool[5][COUNT];
float *arrays[5];

int main(void) {
  for (int a = 0; a < 5; a++) {
    arrays[a] = pool[a];
    for (int i = 0; i < COUNT; i++)
      arrays[a][i] = (float)((i * 7 + a * 13) % 31) / 29.0f;
  }

  clock_t start = clock();
  for (int pass = 0; pass < PASSES; pass++)
    pull(COUNT, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]);
  fprintf(stderr, "seconds=%.4f\n", (double)(clock() - start) / CLOCKS_PER_SEC);

  double sum = 0;
  for (int i = 0; i < COUNT; i++)
    sum += arrays[3][i] - 2 * arrays[4][i];
  printf("%a\n", sum);
  return 0;
}
