// Why: a chain of conditional updates of a local must not take hone exponential time
// Expect: f=fast
#include <stdio.h>
int f(int n, int a, int b) {
  if (n <= 0) return 0;
  int t = n;
  t = t < a + 0 ? t + 1 : t - b;
  t = t < a + 1 ? t + 1 : t - b;
  t = t < a + 2 ? t + 1 : t - b;
  t = t < a + 3 ? t + 1 : t - b;
  t = t < a + 4 ? t + 1 : t - b;
  t = t < a + 5 ? t + 1 : t - b;
  t = t < a + 6 ? t + 1 : t - b;
  t = t < a + 7 ? t + 1 : t - b;
  t = t < a + 8 ? t + 1 : t - b;
  t = t < a + 9 ? t + 1 : t - b;
  t = t < a + 10 ? t + 1 : t - b;
  t = t < a + 11 ? t + 1 : t - b;
  t = t < a + 12 ? t + 1 : t - b;
  t = t < a + 13 ? t + 1 : t - b;
  return t + f(n - 1, a, b);
}
int main(void) { printf("%d\n", f(9, 1, 1)); }
