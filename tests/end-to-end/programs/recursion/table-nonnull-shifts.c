// Why: nonnull(2) is copied to f_cell, whose added first parameter makes it name the optional pointer (crashes at -O2)
// Expect: f=fast
#include <stdio.h>
__attribute__((noinline, nonnull(2))) long f(const int *opt, const int *p, int n) {
  return n < 2 ? (opt ? *opt : *p) : f(opt, p, n - 1) + f(opt, p, n - 2);
}
int main(void) { int one = 1; int *volatile none = 0; printf("%ld\n", f(none, &one, 20)); }
