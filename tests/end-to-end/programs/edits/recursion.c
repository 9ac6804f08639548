#include <stdio.h>

#define NEXT(i) ((i) + 1)
static int end_of(int n, int margin) { return n - margin; }

void work(int *v, int i, int n) {
  if (i >= end_of(n, 1))
    return;
  work(v, NEXT(i), n);
  v[i] = 2 * v[i + 1] + 1;
}

int main(void) {
  int v[12] = {0};
  work(v, 0, 10);
  printf("%d\n", v[0]);
}
