// Why: an overload that a reopened namespace adds between two functions of a cycle is unseen where the loops stand
// Expect: first=declined:unsupported-recursion
#include <stdio.h>
int out[2];
namespace ns { int h(long) { return 1; } }
static void second(int n);
void first(int n) { if (n <= 0) return; second(n - 1); out[0]++; }
namespace ns { int h(int) { return 2; } }
static void second(int n) { out[1] += ns::h(n); first(n); }
int main() { first(9); printf("%d\n", out[1]); }
