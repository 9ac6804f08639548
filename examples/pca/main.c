/* Principal component analysis of simulated sensors: pca [SAMPLES [SENSORS]]. */
#include "stats.h"

#include <stdio.h>
#include <stdlib.h>

static double noise(void) { return rand() / (double)RAND_MAX - 0.5; }

/* Each sensor follows one hidden signal, with a gain and noise of its own. */
static void simulate(int rows, int n, double *table) {
  for (int r = 0; r < rows; r++) {
    double signal = noise();
    for (int j = 0; j < n; j++)
      table[r * n + j] = (1 + j % 5) * signal + noise();
  }
}

int main(int count, char **words) {
  int rows = count > 1 ? atoi(words[1]) : 1000, n = count > 2 ? atoi(words[2]) : 500;
  if (rows < 2 || rows > 20000 || n < 1 || n > 20000) {
    fputs("usage: pca [SAMPLES [SENSORS]], with up to 20000 of each\n", stderr);
    return 2;
  }
  double *table = malloc(sizeof(double) * rows * n), *cov = malloc(sizeof(double) * n * n),
         *axis = malloc(sizeof(double) * n), *scratch = malloc(sizeof(double) * n),
         *score = malloc(sizeof(double) * rows);
  if (!table || !cov || !axis || !scratch || !score) {
    perror("pca");
    return 1;
  }
  simulate(rows, n, table);
  centre(rows, n, table, scratch);
  covariance(rows, n, table, cov);
  printf("variance %.17g\n", first_component(n, cov, axis, scratch));
  project(rows, n, table, axis, score);
  printf("first score %.17g\n", score[0]);
  return 0;
}
