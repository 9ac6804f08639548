// Why: elements pass from one iteration to the next, in either direction and over gaps.
// Flags: -fopenmp -ffp-contract=off
// Expect: stencil=fast,original,original backwards=fast gap=fast,original column=fast
// Expect: named=fast ragged=fast stopped=fast unsigned_counter=fast
#include "../harness.h"
#include <stddef.h>

#define EACH_ROW _Pragma("omp target teams distribute parallel for map(pool) num_teams(1)")

void stencil(int n, const double *in, double *out) {
#pragma omp target map(pool)
  for (int r = 0; r < 3; r++)
    for (int c = 2; c < n - 2; c++)
      out[r * n + c] = in[r * n + c - 2] - in[r * n + c - 1] + in[r * n + c] * in[r * n + c + 1];
}

void backwards(int n, double *x, const double *f) {
  EACH_ROW
  for (int r = 0; r < 3; r++)
    for (int c = n - 2; c >= 0; c--)
      x[r * n + c] -= f[r * n + c] * x[r * n + c + 1];
}

void gap(int n, const double *in, double *out) {
  EACH_ROW
  for (int r = 0; r < 3; r++)
    for (int c = 1; c < n - 1; c++)
      out[r * n + c] = in[r * n + c + 1] - in[r * n + c - 1];
}

void column(int n, double *x, double *y) {
  EACH_ROW
  for (int c = 0; c < n; c++)
    for (int r = 1; r < n; r++) {
      x[r * n + c] = x[(r - 1) * n + c] + 1;
      y[r * n + c] = y[(r - 1) * n + c] * x[r * n + c];
    }
}

void named(int n, const double *in, double *out) {
  EACH_ROW
  for (int r = 0; r < 3; r++)
    for (int c = 1; c < n; c++) {
      const int here = r * n + c, left = here - 1;
      out[here] = in[here] - in[left];
    }
}

void ragged(int n, const double *in, double *out) {
  EACH_ROW
  for (int r = 0; r < n; r++)
    for (int c = r + 2; c < n; c++)
      out[r * n + c] = in[r * n + c] - in[r * n + c - 1];
}

void stopped(int n, const double *in, double *out) {
  EACH_ROW
  for (int r = 0; r < 3; r++)
    for (int c = 1; c < n; c++) {
      out[r * n + c] = in[r * n + c - 1];
      if (out[r * n + c] > 1.1)
        break;
      out[r * n + c] += in[r * n + c];
    }
}

void unsigned_counter(size_t n, const double *in, double *out) {
  EACH_ROW
  for (size_t r = 0; r < 3; r++)
    for (size_t c = 1; c < n; c++)
      out[r * n + c] = in[r * n + c] - in[r * n + c - 1];
}

int main(void) {
  RUN(stencil(12, A, B));
  RUN(stencil(12, A, A));
  RUN(stencil(4, A, B));
  RUN(backwards(9, A, B));
  RUN(gap(9, A, B));
  RUN(gap(3, A, B));
  RUN(column(9, A, B));
  RUN(named(9, A, B));
  RUN(ragged(9, A, B));
  RUN(stopped(30, A, B));
  RUN(unsigned_counter(9, A, B));
}
