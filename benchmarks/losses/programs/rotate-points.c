// A general matrix-vector product that is only ever called with size 3.
#include <stdio.h>

static void multiply(int n, const double *matrix, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < n; j++)
      y[i] += matrix[i * n + j] * x[j];
  }
}

double turn[9] = {0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1};
static double points[300][3];

int main(void) {
  for (int i = 0; i < 300; i++)
    points[i][0] = i, points[i][1] = i % 7, points[i][2] = -i;
  for (int frame = 0; frame < 100; frame++)
    for (int i = 0; i < 300; i++) {
      double half_way[3];
      multiply(3, turn, points[i], half_way);
      multiply(3, turn, half_way, points[i]);
    }
  printf("%a %a\n", points[17][0], points[299][1]);
}
