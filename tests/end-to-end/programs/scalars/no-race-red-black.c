// Why: A red-black sweep reads only the colour that it does not write, so it has no race.
// Flags: -fopenacc
#include <stdio.h>

void sweep(int n, double u[n][n]) {
#pragma acc parallel loop copy(u[0:n][0:n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + i % 2; j < n - 1; j += 2)
      u[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 5;
}

int main(void) {
  double u[4][4] = {{1, 2, 3, 4}, {5, 6, 7, 9}};
  sweep(4, u);
  printf("%a %a\n", u[1][2], u[2][1]);
}
