// Why: a parameter may have any number of dimensions.
// Expect: add=fast,original
#include <stdio.h>

void add(int n, int in[][2][2][2][2][2][2][2], int out[][2][2][2][2][2][2][2]) {
  for (int i = 0; i < n; i++)
    out[0][1][0][1][0][1][0][1] += in[i][1][0][1][0][1][0][1];
}

int main(void) {
  static int pool[3][2][2][2][2][2][2][2];
  for (int i = 0; i < 3; i++)
    pool[i][1][0][1][0][1][0][1] = i + 1;
  add(2, pool, pool + 2);
  add(2, pool, pool + 1);
  printf("%d %d\n", pool[1][1][0][1][0][1][0][1], pool[2][1][0][1][0][1][0][1]);
}
