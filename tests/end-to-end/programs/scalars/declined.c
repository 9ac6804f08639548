// Why: each region has reuse that a variable would get wrong, or none at all.
// Flags: -fopenacc -fopenmp -ffp-contract=off
// Expect: races=declined:racing-loop recurs=declined:racing-loop sums=declined:racing-loop
// Expect: pivot=declined:may-overlap rarely=declined:uncertain-access
// Expect: mixed=declined:mixed-addresses deferred=declined:mixed-addresses
// Expect: stale=declined:stale-on-host once=declined:nothing-to-keep
// Expect: collapsed=declined:nothing-to-keep per_thread=declined:nothing-to-keep
// Expect: labelled=declined:unsupported-region leaves_kernels=declined:unsupported-region
// Expect: calls=declined:opaque-call indirect=rewritten
// Expect: gathers=rewritten counts=declined:synchronisation
// Expect: quoted=declined:macro-definition numbered=declined:names-itself
// Expect: by_compiler=declined:conditional-code member=rewritten
#include <omp.h>
#include <stdio.h>

void races(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = 0; j < n; j++) y[i] += x[j];
}

void recurs(int n, double *y) {
#pragma omp parallel for
  for (int i = 1; i < n; i++) y[i] = y[i - 1] + 1;
}

double sums(int n, const double *x) {
  double sum = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

void per_thread(int n, const double *x, double *partial) {
#pragma omp parallel
  {
    const int thread = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < n; i++) partial[thread] += x[i];
  }
}

void pivot(int n, double *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * n + j] /= a[i * n + i];
}

void rarely(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (x[j] > 0) y[i * n + j] = x[n + i];
}

void mixed(int n, const double *x, double *y) {
#pragma acc parallel loop deviceptr(x) copy(y[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += x[j];
}

void deferred(int n, const double *x, double *y) {
#pragma omp target nowait depend(inout : y[0])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += x[j];
}

int size;
#pragma acc declare create(size)
void stale(const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < size; i++)
    for (int j = 0; j < 9; j++) y[i] += x[j];
}

void once(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) y[i] += x[i];
}

void collapsed(int n, const double *x, double *y) {
#pragma acc parallel loop tile(4, 4)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i * n + j] = x[i];
}

void labelled(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    if (x[i] < 0) goto next;
    for (int j = 0; j < n; j++) y[i] += x[j];
  next:;
  }
}

void leaves_kernels(int n, const double *x, double *y) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      y[i] += x[j];
      if (y[i] > 3) break;
    }
}

static double (*peek)(void);
void calls(int n, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += x[j] * peek();
}

void indirect(int n, double *const *rows, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += rows[i][j];
}

void gathers(int n, const int *index, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += x[index[j]];
}

void counts(int n, const double *x, double *y, int *total) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      y[i] += x[j];
#pragma omp atomic
      ++*total;
    }
}

#define ADD(to, value) ((to) += (value) + sizeof #to)
void quoted(int n, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) ADD(y[i], x[j]);
}

void numbered(int n, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += x[j] * __LINE__;
}

void by_compiler(int n, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
#ifndef __clang__
      y[i] *= 2;
#endif
      y[i] += x[j];
    }
}

struct grid { double *sums; };
void member(int n, const double *x, const struct grid *g) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) g->sums[i] += x[j];
}

int main(void) { puts("nothing runs"); }
