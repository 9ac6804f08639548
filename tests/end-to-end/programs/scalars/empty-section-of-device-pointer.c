// Why: A section whose length is 0 at run time maps nothing, so its pointer may be the device address of the other array.
// Flags: -fopenmp
#include <stdio.h>

void sum(int n, int mapped, double *y, double *a) {
#pragma omp target map(y[0:n]) map(to : a[0:mapped])
  for (int j = 0; j < n; j++)
    y[1] += a[j];
}

int main(void) {
  double y[4] = {1, 2, 3, 4}, *a = y;
#pragma omp target data map(y[0:4])
#pragma omp target data use_device_ptr(a)
  sum(4, 0, y, a);
  printf("%a\n", y[1]);
}
