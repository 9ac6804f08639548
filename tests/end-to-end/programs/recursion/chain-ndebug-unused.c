// Why: a counter that only an assert reads must not be an unused variable under NDEBUG
// Expect: depth=fast
// Rebuild: -DNDEBUG
#include <assert.h>
#include <stdio.h>
int data[16];
int depth(int i) {
  assert(data[i] >= 0);
  if (i <= 0) return 0;
  return 1 + depth(i - 1);
}
int main(void) { printf("%d\n", depth(9)); }
