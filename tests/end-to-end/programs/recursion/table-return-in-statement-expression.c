// Why: a return inside ({ }) is not seen by the marking pass, so cells that the recursion never reaches are computed
// Expect: f=declined:data-steers
#include <stdio.h>
#define BAIL(c, v) ({ if (c) return v; })
long f(int n) {
  if (n < 2) return 1;
  BAIL(n % 5 == 0, 7);
  return f(n - 1) + f(n - 2) + 100 / (n - 12);
}
int main(void) { printf("%ld\n", f(15)); }
