// Why: another configuration takes the address of a static counter and passes it in
// Expect: walk=original
// Rebuild: -DSHARED
#include <stdio.h>
static int pos, other, frames[1];
static void walk(int *p, int n) {
  if (pos >= n) return;
  p[0] += 1;
  pos++;
  walk(p, n);
  frames[0]++;
}
int main(void) {
#ifdef SHARED
  walk(&pos, 9);
#else
  walk(&other, 9);
#endif
  printf("%d %d %d\n", frames[0], pos, other);
}
