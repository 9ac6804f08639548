// Why: a helper's default argument reads the global counter, which the loops keep in a copy
// Expect: walk=declined:data-steers
#include <stdio.h>
int cursor, total[1];
static int peek(int at = cursor) { return at; }
void walk(int n) {
  if (cursor >= n) return;
  total[0] += peek();
  cursor++;
  walk(n);
}
int main() { walk(9); printf("%d\n", total[0]); }
