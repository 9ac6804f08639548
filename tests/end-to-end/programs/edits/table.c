#include <stdio.h>

long work(int n, int k) {
  if (k <= 0 || k >= n)
    return 1;
  return work(n - 1, k - 1) + work(n - 1, k);
}

int main(void) { printf("%ld\n", (long)work(16, 7)); }
