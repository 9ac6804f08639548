// Why: a loop counter named after one function's parameter must not hide the other function's static
// Expect: first=fast
#include <stdio.h>
int out[32];
static void second(int k);
void first(int n) {
  static double k;
  if (n <= 0) { out[20] = k; return; }
  k -= 1;
  second(n - 1);
}
static void second(int k) { out[k]++; first(k); }
int main(void) { first(9); printf("%d %d %d\n", out[20], out[7], out[8]); }
