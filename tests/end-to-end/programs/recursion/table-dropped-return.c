// Why: a return after the last call is dropped from the marking pass, but the statement it protects is kept (crashes at -O0)
// Expect: ways=fast
#include <stdio.h>
long ways(int n, const int *bonus) {
  if (n < 2) return 1;
  int k = 1;
  long r = ways(n - k, bonus) + ways(n - 2, bonus);
  if (!bonus) return r;
  k = bonus[n];
  return r + k;
}
int main(void) { printf("%ld\n", ways(20, 0)); }
