// Why: GCC rejects 'acc loop seq' on a loop that starts with 'int j(0)' or '(j) = 0'.
// Flags: -fopenacc
#include <stdio.h>

void declared(int n, double *y, const double *a) {
#pragma acc parallel loop copy(y[0:n]) copyin(a[0:n])
  for (int i = 0; i < n; i++)
    for (int j(0); j < n; j++)
      y[i] += a[j];
}

void assigned(int n, double *y, const double *a) {
  int j;
#pragma acc parallel loop private(j) copy(y[0:n]) copyin(a[0:n])
  for (int i = 0; i < n; i++)
    for ((j) = 0; j < n; j++)
      y[i] += a[j];
}

int main() {
  double y[2] = {}, a[2] = {1, 2};
  declared(2, y, a);
  assigned(2, y, a);
  printf("%a\n", y[1]);
}
