// Why: other sizes and element types keep the clone; other subscripts and branches do not.
// Flags: -fopenmp -ffp-contract=off -DSTART -DCHOSEN
// Rebuild: -DN=11 -DREAL=float -DTRANSPOSED -DDAMPED -USTART -UCHOSEN
// Expect: sized=fast indexed=declined:macro-definition mirrored=original damped=rewritten chosen=rewritten
#include <omp.h>
#include <stdio.h>

#ifndef N
#define N 7
#endif
#ifndef REAL
#define REAL double
#endif
#ifdef TRANSPOSED
#define AT(i, j) (j)
#define ROW(i) (N - 1 - (i))
#else
#define AT(i, j) (i)
#define ROW(i) (i)
#endif

void sized(REAL a[N][N], REAL y[N]) {
#pragma omp target teams distribute map(to: a[0:N]) map(y[0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      y[i] += a[i][j] / 3;
}

void indexed(REAL a[N][N], REAL y[N]) {
#pragma omp target map(to: a[0:N]) map(y[0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      y[AT(i, j)] += a[i][j];
}

void mirrored(REAL a[N][N], REAL y[N]) {
#pragma omp target map(to: a[0:N]) map(y[0:N])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      y[ROW(i)] += a[i][j];
}

void damped(REAL a[N][N], REAL y[N]) {
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
#ifdef DAMPED
      y[i] /= 2;
#endif
      y[i] += a[i][j];
    }
}

void chosen(REAL a[N][N], REAL y[N]) {
#ifdef CHOSEN
#pragma omp parallel for
#endif
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      y[i] -= a[j][i];
}

void started(REAL a[N][N], REAL y[N]) {
#ifdef START
  omp_set_num_threads(2);
#pragma omp parallel for
#else
  y[0] = 0;
#endif
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      y[i] *= a[j][i];
}

int main(void) {
  static REAL a[N][N], y[N];
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = 1 + i / (REAL)97;
  sized(a, y);
  indexed(a, y);
  mirrored(a, y);
  damped(a, y);
  chosen(a, y);
  started(a, y);
  for (int i = 0; i < N; i++)
    printf("%a\n", (double)y[i]);
}
