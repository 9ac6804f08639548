// Why: 'y[i] = y[i]' becomes 'y_i = y_i', which draws Clang's -Wself-assign.
// Flags: -fopenmp
#include <stdio.h>

void most(int n, int *y, const int *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (a[j] > y[i])
        y[i] = a[j];
      else
        y[i] = y[i];
}

int main(void) {
  int y[2] = {0, 5}, a[2] = {1, 2};
  most(2, y, a);
  printf("%d %d\n", y[0], y[1]);
}
