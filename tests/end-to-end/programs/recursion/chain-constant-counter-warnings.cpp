// Why: the last frame's counter becomes a constant expression, which must not add warnings
// Expect: last=fast
#include <stdio.h>
int out[16];
int last(int i) {
  if (i == 0) return out[3] > 5 ? out[4] / i + out[i - 1] + (1 << (i - 1)) : 0;
  return 1 + last(i - 1);
}
int main() { printf("%d\n", last(9)); }
