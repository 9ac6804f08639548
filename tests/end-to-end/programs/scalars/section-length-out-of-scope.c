// Why: a macro or an enumerator in the length of an outer data region may mean something else at the guard.
// Flags: -fopenmp
#include <stdio.h>

void undefined(double *y, double *x, int n) {
#define LENGTH 8
#pragma omp target data map(tofrom: y[0:LENGTH]) map(to: x[0:LENGTH])
#undef LENGTH
  {
#pragma omp target
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += x[j];
  }
}

enum { size = 8 };

void hidden(double *y, double *x, int n) {
#pragma omp target data map(tofrom: y[0:size]) map(to: x[0:size])
  {
    struct { int rows; } size = {n};
    printf("%d\n", size.rows);
#pragma omp target
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i] += x[j];
  }
}

int main(void) {
  double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
  undefined(y, x, 8);
  hidden(y, x, 8);
  for (int i = 0; i < 8; i++)
    printf("%a\n", y[i]);
}
