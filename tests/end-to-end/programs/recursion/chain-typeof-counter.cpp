// Why: a counter named only inside decltype or typeof keeps its type, although the loop counts in long
// Expect: fill=declined:unsupported-recursion
#include <stdio.h>
long long big[16] = {0, 0, 0, 3000000000LL};
double out[16];
void fill(int n) {
  if (n <= 0) return;
  fill(n - 1);
  decltype(n) t = big[n];
  out[n] = t;
}
int main() { fill(9); printf("%f\n", out[3]); }
