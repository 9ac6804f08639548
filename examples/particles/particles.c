/* Moves particles through a force field. Prints a checksum of the result, and
   on standard error the time that the steps took. */
#include <stdio.h>
#include <time.h>

enum { COUNT = 1024, STEPS = 100000 };

/* Any of the stores might change any of the other arrays, so compilers update
   one particle at a time. */
void advance(int count, float dt, const float *mass, const float *fx,
             const float *fy, float *vx, float *vy, float *x, float *y) {
  for (int i = 0; i < count; i++) {
    vx[i] += dt * fx[i] / mass[i];
    vy[i] += dt * fy[i] / mass[i];
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
  }
}

static float pool[7][COUNT];
float *arrays[7];

int main(void) {
  for (int a = 0; a < 7; a++) {
    arrays[a] = pool[a];
    for (int i = 0; i < COUNT; i++)
      arrays[a][i] = 1.0f + (float)((i * 7 + a * 13) % 31) / 8.0f;
  }

  clock_t start = clock();
  for (int step = 0; step < STEPS; step++)
    advance(COUNT, 1e-4f, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4],
            arrays[5], arrays[6]);
  fprintf(stderr, "seconds=%.4f\n", (double)(clock() - start) / CLOCKS_PER_SEC);

  double sum = 0;
  for (int i = 0; i < COUNT; i++)
    sum += arrays[5][i] - arrays[6][i];
  printf("%a\n", sum);
  return 0;
}
