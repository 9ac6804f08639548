// Why: names inside types (an array's length, a typedef) must mean the same in the loops
// Expect: length=declined:unsupported-recursion hidden=declined:unsupported-recursion
#include <stdio.h>
const int K = 2;
int length(int n) {
  if (n <= 0) return 0;
  const int K = 8;
  int r = length(n - 1);
  char b[K] = {};
  return r + sizeof b;
}
typedef char W;
int out[16];
int hidden(int n) {
  if (n <= 0) return 0;
  { long W = out[n]; out[n] = W + 1; }
  out[0] += sizeof(W);
  return 1 + hidden(n - 1);
}
int main() { hidden(9); printf("%d %d\n", length(9), out[0]); }
