// Why: GCC warns of a strip that is longer than an array, though it never runs.
// Flags: -ffp-contract=off
// Expect: moved_exact=fast global=fast member=fast offset=fast backwards=fast moved_shallow=fast
#include "../harness.h"

static double three[3] = {1, 2, 3}, sixteen[16] = {4, 5, 6};
struct sums { double of[3]; };

void moved_exact(int n, int m, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += sixteen[i] * x[j];
}

void global(int n, int m, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += three[i] * x[j];
}

void member(int n, int m, const double *a, struct sums *p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      p->of[i] += a[i * m + j];
}

void offset(int n, int m, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += sixteen[i + 2] * x[j];
}

void backwards(int n, int m, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += sixteen[2 - i] * x[j];
}

// The sums are too short for a tile, but the columns still get lanes.
void moved_shallow(int n, int depth, double (*b)[32], double (*c)[32]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++)
        c[i][j] += three[k] * b[k][j];
}

int main(void) {
  volatile int n = 3;
  RUN(moved_exact(n + 13, 20, A, B));
  RUN(global(n, 20, A, B));
  RUN(member(n, 20, A, (struct sums *)B));
  RUN(offset(n, 20, A, B));
  RUN(backwards(n, 20, A, B));
  RUN(moved_shallow(n + 17, n, (double(*)[32])A, (double(*)[32])B));
}
