// Why: each lane has its own copy of the variables of its iteration, and no name may come to mean
// Why: another. The names that start with `moved` are reordered.
// Flags: -ffp-contract=off
// Expect: moved_sum=fast moved_least=fast moved_saved=fast moved_fields=fast moved_sweep=fast
#include "../harness.h"

void moved_sum(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    const double *row = a + i * n;
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += row[j] * x[j];
    y[i] = sum;
  }
}

int moved_least(int n, const double *a, const double *x, double *y) {
  double best = 1e99, sum;
  int at = -1, i, j = 0;
  for (i = 0; i < n; i++) {
    sum = 0;
    for (j = 0; j <= i; j++)
      sum += a[i * n + j] * x[j];
    if (sum < best) {
      best = sum;
      at = i;
    }
    y[i] = best;
  }
  return at + i + j;
}

void moved_saved(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double old = y[i];
    y[i] = 0;
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
    y[i] -= old;
  }
}

void moved_temporary(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double start = x[i];
    start += 1;
    double sum = start;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

struct system {
  int n;
  double *a, *x, *y;
};

void moved_fields(const struct system *s) {
  for (int i = 0; i < s->n; i++)
    for (int j = 0; j < s->n; j++)
      s->y[i] += s->a[i * s->n + j] * s->x[j];
}

void moved_sweep(int n, double *a, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      a[j * n + i] += a[(j - 1) * n + i] * x[j];
}

void sweeps_diagonally(int n, double *a, const double *x) {
  for (int i = 0; i < n - 1; i++)
    for (int j = 1; j < n; j++)
      a[j * n + i] += a[(j - 1) * n + i + 1] * x[j];
}

void counter_hides_input(int n, const double *a, const double *x, double *y) {
  int j = 3;
  for (int i = 0; i < n; i++) {
    double weight = j * 0.5;
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += weight * a[i * n + j] * x[j];
    y[i] = sum;
  }
}

void counter_hides_variable(int n, const double *a, const double *x, double *y) {
  double j;
  for (int i = 0; i < n; i++) {
    j = x[i];
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum + j;
  }
}

void carries_sum(int n, const double *a, const double *x, double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

int main(void) {
  for (volatile int size = 1; size < 38; size += 3) {
    const int n = size;
    struct system s = {n, A, B, C};
    RUN(moved_sum(n, A, B, C));
    RUN(printf("%d\n", moved_least(n, A, B, C)));
    RUN(moved_saved(n, A, B, C));
    RUN(moved_temporary(n, A, B, C));
    RUN(moved_fields(&s));
    RUN(moved_sweep(n, A, B));
    RUN(sweeps_diagonally(n, A, B));
    RUN(counter_hides_input(n, A, B, C));
    RUN(counter_hides_variable(n, A, B, C));
    RUN(carries_sum(n, A, B, C));
  }
}
