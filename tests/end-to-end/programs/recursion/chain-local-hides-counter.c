// Why: the dispatch passes the address of a global counter that a local above it hides
// Expect: first=declined:static-local
#include <stdio.h>
int cursor, out[1];
static void second(int n);
void first(int n) {
  int cursor = n;
  static int calls;
  if (n <= 0) return;
  calls++;
  second(cursor - 1);
  out[0]++;
}
static void second(int n) { cursor++; first(n); }
int main(void) { first(9); printf("%d\n", cursor); }
