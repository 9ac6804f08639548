#include <stdio.h>

static int end_of(int n, int margin = 1) { return n - margin; }

void work(int *v, int n, int i = 0) {
  if (i >= end_of(n))
    return;
  work(v, n, i + 1);
  v[i] = 2 * v[i + 1] + 1;
}

int main() {
  int v[12] = {0};
  work(v, 10);
  printf("%d\n", v[0]);
}
