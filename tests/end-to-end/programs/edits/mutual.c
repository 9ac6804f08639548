#include <stdio.h>

static void row(int *, int, int, int);

void work(int *v, int i, int n) {
  if (i < n)
    row(v, i, 0, n);
}

static void row(int *v, int i, int j, int n) {
  if (j >= n) {
    work(v, i + 1, n);
    return;
  }
  v[i] += j * 3;
  row(v, i, j + 1, n);
}

int main(void) {
  int v[5] = {0};
  work(v, 0, 5);
  printf("%d\n", v[4]);
}
