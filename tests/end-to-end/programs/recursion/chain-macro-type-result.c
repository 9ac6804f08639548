// Why: a result, accumulator or local whose type is a macro must follow that macro in a rebuild
// Expect: sum=fast carry=fast
// Rebuild: -DREAL=double
#include <stdio.h>
#ifndef REAL
#define REAL float
#endif
REAL sum(int n) {
  if (n <= 0) return 0;
  return sum(n - 1) + 0.1;
}
REAL carry(int n, REAL so_far) {
  if (n <= 0) return so_far;
  return carry(n - 1, so_far + 0.1);
}
int main(void) { printf("%a %a\n", sum(9), carry(9, 0)); }
