// Why: each way in which a loop gets threads, at sizes that leave some of them idle.
// Flags: -fopenmp -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: shared_rows=both shared_product=fast shared_triangle=both shared_counts=both
// Expect: shared_terms=both shared_scratch=both shared_last=both shared_short=fast
// Expect: shared_sparse=both shared_steps=fast shared_huge=both
// Expect: shared_variable_length=both shared_front=fast shared_front_of_rows=fast
#include "../harness.h"
#include <math.h>

void shared_rows(int n, int ld, const double *x, double *y) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j++)
      if (x[j] > 0.5)
        y[i * ld + j] += x[i + j] / (i + 1);
}

void shared_product(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void shared_triangle(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double best = 0;
    for (int j = 0; j < i; j++)
      if (x[j] * x[i] > best)
        best = x[j] * x[i];
    y[i] = best;
  }
}

static int bins[8];
long shared_counts(int n, const double *x) {
  long total = 0;
  int most = 0;
  for (int i = 0; i < n; i++) {
    int steps = 0;
    for (double v = x[i]; v < 90; v *= 1.1)
      steps++;
    total += steps;
    bins[steps % 8]++;
    if (steps > most)
      most = steps;
  }
  return total * 1000 + most + bins[3];
}

double shared_terms(int n, const double *x) {
  double parts[16], total = 0.1;
  for (int i = 1; i <= n; i++) {
    for (int k = 0; k < 16; k++)
      parts[k] = exp(x[i + k]);
    total += parts[i % 16] / 3;
  }
  return total;
}

static double ladder[64] __attribute__((aligned(64)));
static void fill(int n, double t) {
  for (int k = 0; k < n; k++)
    ladder[k] = t / (k + 1);
}
static double climb(int n, double t) {
  double top = 0;
  fill(n, t);
  for (int k = 0; k < n; k++)
    top += ladder[n - 1 - k] / 3;
  return top + __alignof__(ladder);
}
void shared_scratch(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = climb(n, x[i]);
}

double shared_last(int n, double *y) {
  double last = -1;
  for (int i = 0; i < n; i++) {
    last = sin(y[i]);
    y[i] = last / 3;
  }
  return last;
}

static double planes[3][64][64];
void shared_short(int n) {
  for (int p = 0; p < 3; p++)
    for (int i = 0; i < n; i++)
      for (int j = 1; j < n; j++)
        if (planes[p][i][j - 1] < 9)
          planes[p][i][j] = planes[p][i][j - 1] / 3 + i + p;
}

void shared_sparse(int n, const int *start, const int *column, const double *a, double *x,
                   double *y) {
  for (int sweep = 0; sweep < n; sweep++) {
    for (int row = 0; row < n; row++) {
      double sum = 0;
      for (int at = start[row]; at < start[row + 1]; at++)
        sum += a[at] * x[column[at]];
      y[row] = sum;
    }
    for (int row = 0; row < n; row++)
      x[row] += 0.01 * y[row];
  }
}

void shared_steps(int n, double (*a)[50], double (*b)[50]) {
  for (int t = 0; t < 4; t++) {
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++)
        b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1]) / 3;
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++)
        a[i][j] = b[i][j];
  }
}

void shared_huge(int n, double *restrict y) {
  static double steps[1 << 21];
  for (int i = 0; i < n; i++) {
    steps[0] = y[i];
    for (int k = 1; k < 64; k++)
      steps[k] = steps[k - 1] / 3;
    y[i] = steps[63];
  }
}

void shared_variable_length(int n, int m, double *restrict y) {
  double row[m + 1];
  for (int i = 0; i < n; i++) {
    for (int k = 0; k <= m; k++)
      row[k] = y[i] / (k + 1);
    for (int k = 0; k <= m; k++)
      y[i] += row[m - k] / 7;
  }
}

void shared_front(int n, double (*a)[50]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i + 1][j]) / 3;
}

void shared_front_of_rows(int n, double (*a)[10][10]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n / 4; j++)
      for (int k = 1; k < n / 4; k++)
        a[i][j][k] = (a[i - 1][j][k] + a[i][j - 1][k] + a[i][j][k - 1]) / 3;
}

int main(void) {
  int start[42], column[124];
  for (int at = 0; at < 124; at++)
    start[at / 3] = at / 3 * 3, column[at] = at * 7 % 41;
  for (volatile int size = 0; size < 42; size += size < 4 ? 1 : 37) {
    const int n = size;
    RUN(shared_rows(n, n, A, B));
    RUN(shared_rows(n, n / 2, A, B));
    RUN(shared_rows(n, n, A, A + 1));
    RUN(shared_triangle(n, A, B));
    RUN(shared_triangle(n, A, A));
    RUN(printf("%ld\n", shared_counts(n, A)));
    RUN(printf("%a\n", shared_terms(n, A)));
    RUN(shared_scratch(n, A, B));
    RUN(printf("%a\n", shared_last(n, A)));
    RUN(shared_sparse(n, start, column, A, B, C));
    RUN(shared_sparse(n, start, column, A, B, B + 40));
    RUN(shared_huge(n, A));
    RUN(shared_variable_length(n, n / 2, A));
    RUN(shared_front(n, (double(*)[50])A));
    RUN(shared_front_of_rows(n, (double(*)[10][10])A));
    if (n > 4) {
      RUN(shared_product(n, A, B, C));
      RUN(shared_short(n), printf("%a\n", planes[2][n - 1][n - 1]));
      RUN(shared_steps(n, (double(*)[50])A, (double(*)[50])B));
    }
  }
}
