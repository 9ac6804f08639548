// Why: one element stays in a variable through conditions, early exits and loops that may not run.
// Flags: -fopenacc -ffp-contract=off
// Expect: matvec=fast,original,original triangle=fast sparse=fast early=fast maximum=fast
// Expect: rows=fast local_index=fast shared_counter=fast cases=fast pure_call=fast
// Expect: pivot=fast tiled=fast members=fast narrow=fast whiles=fast forces=fast,fast
// Expect: clipped=fast,original called=fast until=fast,original
#include "../harness.h"
#include <math.h>

void matvec(int m, int n, const double *a, const double *x, double *y) {
#pragma acc parallel loop copyin(a[0:m * n], x[0:n]) copy(y[0:m])
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) y[i] += a[i * n + j] * x[j]; // A sum.
}

void triangle(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      y[i] -= a[i * n + j];
}

void sparse(int n, const int *restrict start, const int *restrict column,
            const double *restrict x, double *restrict y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += x[column[k]];
}

void early(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < n; j++) {
      if (a[j] < 0.3) continue;
      y[i] += a[i * n + j];
      if (y[i] > 3) break;
    }
    if (y[i] < 3.2) continue;
    y[i] *= a[i];
  }
}

void maximum(int n, const double *a, double *top, double *out) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (a[i * n + j] > top[i])
        top[i] = a[i * n + j];
      out[i * n + j] = top[i];
    }
}

void rows(int n, double a[n][n], const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    const double *row = a[i];
    double *sum = &y[i];
    for (int j = 0; j < n; j++)
      *sum += row[j] * x[j];
  }
}

void local_index(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      const int at = 2 * i;
      y[at] += a[j];
    }
}

int shared_counter(int n, const double *a, double *y) {
  int j = 0, last = 0;
#pragma acc serial copy(last)
  for (int i = 0; i < n; i++) {
    for (j = 0; j < n; j++)
      y[i] += a[j];
    last = j;
  }
  return last;
}

void cases(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    y[i] = 1;
    for (int j = 0; j < n; j++)
      switch (j % 3) {
      case 0:
        y[i] += a[j];
        break;
      default:
        y[i] -= a[j];
      }
  }
}

#pragma acc routine seq
static double square(double x) { return x * x; }

void pure_call(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += square(fabs(a[j] - y[i] / 8));
}

void pivot(int n, double *a) {
#pragma acc parallel loop
  for (int k = 0; k < n; k++)
    for (int j = k + 1; j < n; j++)
      a[k * n + j] /= a[k * n + k];
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
enum { TILE = 4 };
void tiled(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int first = 0; first < n; first += TILE)
      for (int j = first; j < MIN(first + TILE, n); j++)
        y[i] += a[j];
}

struct body { double mass, force[3]; };
void members(int n, struct body *bodies, const double *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      bodies[i].force[0] += a[j] * bodies[i].mass;
      bodies[i].force[2] -= a[j];
    }
}

void narrow(unsigned n, const unsigned char *a, unsigned char *y) {
#pragma acc parallel loop
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < n; j++)
      y[i] = y[i] * 3 + a[i * n + j];
}

void whiles(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    do
      y[i] += a[i];
    while (y[i] < 9);
}

void forces(int n, const double *x, double *f) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (i != j)
        f[i] += 1 / (x[i] - x[j]);
}

void clipped(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int k = -2; k <= 2; k++)
      if (i + k >= 0 && !(i + k >= n))
        y[i] += x[i + k];
}

#pragma acc routine seq
static inline int at(int row, int column, int n) { return row * n + column; }

void called(int n, const double *a, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[at(i, 0, 2)] += a[at(i, j, n)];
}

void until(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < 1; i++)
    for (int j = n; j != 0; j--)
      y[i] += x[j];
}

int main(void) {
  static const int start[] = {0, 2, 2, 5}, column[] = {4, 1, 0, 9, 3};
  RUN(matvec(9, 7, A, B, C));
  RUN(matvec(9, 7, A, B, B + 6));
  RUN(matvec(9, 0, A, B, NULL));
  RUN(triangle(9, A, B));
  RUN(sparse(3, start, column, A, B));
  RUN(early(9, A, B));
  RUN(maximum(9, A, B, C));
  RUN(rows(9, (double (*)[9])A, B, C));
  RUN(local_index(9, A, B));
  RUN(printf("%d\n", shared_counter(9, A, B)));
  RUN(cases(9, A, B));
  RUN(pure_call(5, A, B));
  RUN(pivot(9, A));
  RUN(tiled(9, A, B));
  RUN(members(9, (struct body *)A, B));
  RUN(narrow(9, (unsigned char *)A, (unsigned char *)B));
  RUN(whiles(9, A, B));
  RUN(clipped(9, A, A + 9));
  RUN(clipped(9, A, A + 8));
  RUN(called(9, A, A + 81));
  RUN(until(9, A, A));
  RUN(until(9, A, A + 9));
  RUN(forces(9, A, B));
  RUN(forces(1, A, NULL));
}
