// Why: A brace added after a trailing fall-through comment parts it from its case label, and GCC warns.
// Flags: -fopenmp
#include <stdio.h>

void after_region(int c, int n, double *y, const double *a) {
  switch (c) {
  case 0:
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++)
        y[i] += a[j];
    } // fall through
  case 1:
    y[0] *= 2;
  }
}

void in_region(int c, int n, double *y, const double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    switch (c) {
    case 0:
      if (i)
        for (int j = 0; j < n; j++)
          y[i] += a[j]; // fall through
    case 1:
      y[i] *= 2;
    }
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  after_region(0, 2, y, a);
  in_region(0, 2, y, a);
  printf("%a %a\n", y[0], y[1]);
}
