// Why: the guard is right for mapped, device and global pointers, and for bounds in memory.
// Flags: -fopenmp -ffp-contract=off
// Expect: mixed=fast,original unstated=fast,original device=fast,original
// Expect: global_bound=fast,original distinct=fast gather=fast
#include "../harness.h"
#include <omp.h>

void mixed(int n, double *y, const double *x) {
  const int number = omp_get_default_device();
#pragma omp target map(y[0:n]) is_device_ptr(x) device(number)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j] / 8;
}

void unstated(int n, double *y, const double *x) {
#pragma omp target if (n > 2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j] / 8;
}

void device(int n, double *y, const double *x) {
#pragma omp target is_device_ptr(x, y)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[j] / 8;
}

int count, *cells;
void global_bound(const int *x) {
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < 1; i++)
    for (int j = 0; j < count; j++)
      cells[i] -= x[j];
}

double left[8], right[8];
void distinct(const unsigned char *index) {
#pragma omp parallel for
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++)
      left[i] += right[index[j] % 8];
}

static void gather(const int *index, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 4; j++)
      y[i] += x[index[j]];
}

static double *on_device(double *p) {
  double *there = NULL;
#pragma omp target data use_device_ptr(p)
  there = p;
  return there;
}

int main(void) {
  reset();
#pragma omp target data map(pool)
  {
    mixed(9, A, on_device(B));
    mixed(9, A, on_device(A));
    unstated(9, C, on_device(B));
    unstated(9, C, on_device(C));
    device(9, on_device(D), on_device(B));
    device(9, on_device(D), on_device(D + 8));
  }
  show();

  static const int ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
  int other = 0;
  count = 8, cells = &other;
  global_bound(ones);
  cells = &count;
  global_bound(ones);
  printf("%d %d\n", other, count);

  right[1] = 0.3;
  distinct((const unsigned char *)ones);
  gather(ones, right, left);
  printf("%a\n", left[7]);
}
