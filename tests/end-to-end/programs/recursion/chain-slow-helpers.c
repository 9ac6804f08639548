// Why: helpers that each call the next seven times must not take hone exponential time
// Expect: f=declined:unsupported-recursion
#include <stdio.h>
int o[9];
static int h0(int x) { return x < 3 ? x : x + 1; }
static int h1(int x) { return h0(o[0] & x) + h0(o[1] & x) + h0(o[2] & x) + h0(o[3] & x) + h0(o[4] & x) + h0(o[5] & x) + h0(o[6] & x); }
static int h2(int x) { return h1(o[0] & x) + h1(o[1] & x) + h1(o[2] & x) + h1(o[3] & x) + h1(o[4] & x) + h1(o[5] & x) + h1(o[6] & x); }
static int h3(int x) { return h2(o[0] & x) + h2(o[1] & x) + h2(o[2] & x) + h2(o[3] & x) + h2(o[4] & x) + h2(o[5] & x) + h2(o[6] & x); }
static int h4(int x) { return h3(o[0] & x) + h3(o[1] & x) + h3(o[2] & x) + h3(o[3] & x) + h3(o[4] & x) + h3(o[5] & x) + h3(o[6] & x); }
static int h5(int x) { return h4(o[0] & x) + h4(o[1] & x) + h4(o[2] & x) + h4(o[3] & x) + h4(o[4] & x) + h4(o[5] & x) + h4(o[6] & x); }
static int h6(int x) { return h5(o[0] & x) + h5(o[1] & x) + h5(o[2] & x) + h5(o[3] & x) + h5(o[4] & x) + h5(o[5] & x) + h5(o[6] & x); }
static int h7(int x) { return h6(o[0] & x) + h6(o[1] & x) + h6(o[2] & x) + h6(o[3] & x) + h6(o[4] & x) + h6(o[5] & x) + h6(o[6] & x); }
int f(int n) { if (n <= 0) return 0; return h7(n) + f(n - 1); }
int main(void) { printf("%d\n", f(9)); }
