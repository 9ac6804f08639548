// Why: a const reference bound through ?: to a counter sees the counter's later change
// Expect: walk=declined:unsupported-recursion
#include <stdio.h>
int total[1];
void walk(int i, int n) {
  if (i >= n) return;
  const int &r = i < n ? i : n;
  i++;
  total[0] += r;
  walk(i, n);
}
int main() { walk(0, 9); printf("%d\n", total[0]); }
