#include <stdio.h>

#include "total.h"

// hone: begin helpers
// format=1 text=982edced36
#include "hone_guard.h"
// hone: end

long ways(int n, int k);
void smooth(int n, const double *w, double *y);

// hone: begin restrict weigh
// format=1 entry=weigh_guard source=c11a19f32c text=5f8166d69d
HONE_CLONE static void weigh_restrict(int n, const int *__restrict__ x, int *__restrict__ y) { for (int i = 0; i < n; i++) *y += 3 * x[i]; }

HONE_FLATTEN static int weigh_guard(int n, const int *x, int *y) {
  const hone_range i = hone_below(hone_span(0, HONE_FAR), HONE_VALUE(n));
  const hone_range x_bytes = HONE_BYTES(x, sizeof *x, i);
  const hone_range y_bytes = HONE_BYTES(y, sizeof *y, hone_signed(0));
  return hone_apart(x_bytes, y_bytes);
}
// hone: end

void weigh(int n, const int *x, int *y) { /*hone:c9c7*/ if (HONE_CHOOSE("weigh", weigh_guard(n, x, y))) { weigh_restrict(n, x, y); return; } for (int i = 0; i < n; i++) *y += 3 * x[i]; }

void rows(int n, const double *a, double *y) {

  // hone: begin scalars rows
  // format=1 entry=rows_fast source=c7761bbace text=c6afe0b87e
  {
    int rows_fast = 0;
    if (HONE_ENABLED) {
      const hone_range i_range =
          hone_at_most(hone_span(0, HONE_FAR), hone_sub(HONE_VALUE(n), hone_signed(1)));
      const hone_range y_bytes = HONE_BYTES(y, sizeof *y, i_range);
      const hone_range a_bytes =
          HONE_BYTES(a, sizeof *a, hone_add(i_range, hone_mul(i_range, HONE_VALUE(n))));
      rows_fast = hone_apart(y_bytes, a_bytes);
    }
    if (HONE_CHOOSE("rows", rows_fast)) {
#pragma omp parallel for
      for (int i = 0; i < n; i++) {
        double y_i = y[i];
        for (int j = 0; j < n; j++)
          y_i += a[i * n + j];
        y[i] = y_i;
      }
    } else {
  // hone: end
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j];

  // hone: begin scalars rows
  // format=1 entry=rows_fast source=c7761bbace text=da1da009ae
    }
  }
  // hone: end
}

int main(void) {
  int x[4] = {1, 2, 3, 4}, sum = 0;
  double a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, y[3] = {0};
  total(4, x, &sum);
  weigh(4, x, &sum);
  rows(3, a, y);
  smooth(3, a, y);
  printf("%d %g %ld\n", sum, y[2], ways(12, 5));
  return 0;
}
