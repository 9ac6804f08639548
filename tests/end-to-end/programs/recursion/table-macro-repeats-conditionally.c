// Why: a macro's test makes the call only conditionally, and its branch repeats it unconditionally
// Expect: f=declined:data-steers
#include <stdio.h>
#define PICK(c, x) ((c ? x : 0) > 5 ? 1 : x)
long f(int n) {
  if (n < 4) return n + 1;
  return f(n - 2) + f(n - 4) + PICK(n % 8 == 7, f(n - 3));
}
int main(void) { printf("%ld\n", f(20)); }
