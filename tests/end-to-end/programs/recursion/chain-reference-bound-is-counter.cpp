// Why: a bound passed by reference is the global counter that the recursion changes
// Expect: walk=original
#include <stdio.h>
int left = 9, frames[1];
void walk(int i, const int &n) {
  if (i >= n) return;
  left--;
  walk(i + 1, n);
  frames[0]++;
}
int main() { walk(0, left); printf("%d %d\n", frames[0], left); }
