// Why: the program has its own static object named free, which __builtin_free then calls
// Expect: f=declined:name-collision
#include <stdio.h>
static int free[8];
long f(int n) { return n < 2 ? free[n] : n > 30 ? f(n - 1) : f(n - 1) + f(n - 2); }
int main(void) { free[1] = 1; printf("%ld\n", f(300)); }
