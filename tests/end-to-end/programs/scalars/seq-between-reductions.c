// Why: A new 'acc loop seq' between two loops with one reduction lacks that clause, and GCC warns.
// Flags: -fopenacc
#include <stdio.h>

int total(int n, int *y, const int *a) {
  int s = 0;
#pragma acc parallel loop reduction(+ : s) copy(y[0:n]) copyin(a[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      y[i] += a[j];
#pragma acc loop seq reduction(+ : s)
      for (int k = 0; k < n; k++)
        s += a[k];
    }
  return s;
}

int main(void) {
  int y[2] = {0}, a[2] = {1, 2};
  int s = total(2, y, a);
  printf("%d %d\n", s, y[1]);
}
