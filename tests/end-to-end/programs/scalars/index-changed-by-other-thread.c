// Why: another thread changes 'k' while this one waits, so 'first' is no longer 'k'.
// Flags: -fopenmp
#include <stdatomic.h>
#include <stdio.h>
#include <omp.h>

static atomic_int turn;
static void pass(int to) { atomic_store(&turn, to); }
static void await(int mine) {
  while (atomic_load(&turn) != mine) {
  }
}

void update(int n, int k, double *restrict y, const double *restrict x, double *restrict z) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    const int first = k;
    pass(1);
    await(2);
    for (int j = 0; j < n; j++) {
      y[first] += x[j];
      y[k] *= x[j];
      z[0] += x[j];
    }
  } else {
    await(1);
    k = 1;
    pass(2);
  }
}

int main(void) {
  double y[2] = {1, 1}, x[2] = {2, 3}, z = 0;
  omp_set_dynamic(0);
  update(2, 0, y, x, &z);
  printf("%a %a %a\n", y[0], y[1], z);
}
