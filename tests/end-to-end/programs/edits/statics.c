#include <stdio.h>

void work(int *v, int n) {
  static int i = 0;
  if (i >= n)
    return;
  i++;
  work(v, n);
  i--;
  v[i] = 2 * v[i + 1] + 1;
}

int main(void) {
  int v[12] = {0};
  work(v, 10);
  printf("%d\n", v[0]);
}
