// Why: the loops must compile when the macro that gives a global counter's type changes
// Expect: walk=original
// Rebuild: -DINDEX=long
#include <stdio.h>
#ifndef INDEX
#define INDEX int
#endif
static INDEX at;
int out[16];
void walk(int n) {
  if (at >= n) return;
  at++;
  walk(n);
  out[0]++;
}
int main(void) { walk(9); printf("%d %d\n", (int)at, out[0]); }
