// Why: attribute const is copied to f_cell, which reads the table (clang -O2)
// Expect: f=fast
#include <stdio.h>
__attribute__((const, noinline)) long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }
int main(void) { volatile int n = 20; printf("%ld\n", f(n)); }
