// Why: the result's type is a macro, and the table spells today's expansion
// Expect: f=fast
// Rebuild: -DREAL=double
#include <stdio.h>
#ifndef REAL
#define REAL float
#endif
REAL f(int n) { return n < 2 ? 0.1 : f(n - 1) + f(n - 2); }
int main(void) { printf("%a\n", f(20)); }
