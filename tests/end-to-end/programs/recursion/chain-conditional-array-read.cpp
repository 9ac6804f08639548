// Why: a read of (c ? A : B)[i][j] is at [i][j], and must keep its order with the stores
// Expect: sweep=fast
#include <stdio.h>
int A[16][16], B[16][16];
void sweep(int n, int j) {
  if (j >= n) return;
  for (int i = 1; i < n; i++)
    A[i][j] = (j & 1 ? A : B)[i + 1][j - 1] + 1;
  sweep(n, j + 1);
}
int main() { sweep(12, 1); printf("%d\n", A[3][5]); }
