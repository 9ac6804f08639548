#include "stats.h"

#include <math.h>

void centre(int rows, int n, double *table, double *mean) {
  for (int j = 0; j < n; j++) {
    mean[j] = 0;
    for (int r = 0; r < rows; r++)
      mean[j] += table[r * n + j];
    mean[j] /= rows;
  }
  for (int r = 0; r < rows; r++)
    for (int j = 0; j < n; j++)
      table[r * n + j] -= mean[j];
}

void covariance(int rows, int n, const double *table, double *cov) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int r = 0; r < rows; r++)
        sum += table[r * n + i] * table[r * n + j];
      cov[i * n + j] = sum / (rows - 1);
    }
}

double first_component(int n, const double *cov, double *axis, double *next) {
  double length = 0;
  for (int i = 0; i < n; i++)
    axis[i] = 1;
  for (int step = 0; step < 10; step++) {
    length = 0;
    for (int i = 0; i < n; i++) {
      next[i] = 0;
      for (int j = 0; j < n; j++)
        next[i] += cov[i * n + j] * axis[j];
      length += next[i] * next[i];
    }
    length = sqrt(length);
    for (int i = 0; i < n; i++)
      axis[i] = next[i] / length;
  }
  return length;
}

void project(int rows, int n, const double *table, const double *axis, double *score) {
  for (int r = 0; r < rows; r++) {
    score[r] = 0;
    for (int j = 0; j < n; j++)
      score[r] += table[r * n + j] * axis[j];
  }
}
