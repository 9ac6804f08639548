// Why: A lock orders the updates, so the loop has no race.
// Flags: -fopenmp
// Expect: sum=declined:nothing-to-keep
#include <stdio.h>
#include <omp.h>

void sum(int n, int *y, const int *a, omp_lock_t *lock) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    omp_set_lock(lock);
    y[0] += a[i];
    omp_unset_lock(lock);
  }
}

int main(void) {
  int y = 0, a[4] = {1, 2, 3, 4};
  omp_lock_t lock;
  omp_init_lock(&lock);
  sum(4, &y, a, &lock);
  omp_destroy_lock(&lock);
  printf("%d\n", y);
}
