// Why: a local that is declared before the call and set after it keeps its alignment
// Expect: walk=declined:unsupported-recursion
#include <stdio.h>
int out[1];
void walk(int n) {
  if (n <= 0) return;
  _Alignas(64) char t;
  walk(n - 1);
  t = 1;
  out[0] += __alignof__(t) + t;
}
int main(void) { walk(9); printf("%d\n", out[0]); }
