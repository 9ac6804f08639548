// Why: the marking pass copies a for header whole, with a variable that only the dropped work uses (-Wunused-variable)
// Expect: f=fast
#include <stdio.h>
long f(int n) {
  if (n < 2) return 1;
  long r = 0;
  for (int k = 1, t; k <= 2; k++) { t = (int)f(n - k) % 100; r += t; }
  return r + f(n - 1) % 7 + f(n - 2) % 3;
}
int main(void) { printf("%ld\n", f(12)); }
