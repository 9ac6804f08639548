// Why: a store to an element or member of a ?: lvalue must count as a write
// Expect: pingpong=fast shrink=declined:data-steers by_value=declined:unsupported-recursion
#include <stdio.h>
int A[16][16], B[16][16], steps;
void pingpong(int n, int j) {
  if (j >= n) return;
  for (int i = 1; i < n; i++)
    (j & 1 ? A : B)[i][j] = A[i - 1][j + 1] + B[i][j] + 1;
  pingpong(n, j + 1);
}
struct S { int n; } s1{9}, s2{9};
void shrink(int i, bool c) {
  if (i >= s1.n) return;
  (c ? s1 : s2).n -= 1;
  steps++;
  shrink(i + 1, c);
}
int by_value(S a, S b, int n) {
  if (n <= 0) return 0;
  int r = by_value(a, b, n - 1);
  (n & 1 ? a : b).n += n;
  return r + a.n + b.n;
}
int main() {
  pingpong(12, 0);
  shrink(0, true);
  printf("%d %d %d\n", B[5][4], steps, by_value({1}, {2}, 9));
}
