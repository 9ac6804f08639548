// Why: a bound of sizeof table / sizeof table[0] must follow the table's length in a rebuild
// Expect: count=original
// Rebuild: -DLEN=12
#include <stdio.h>
#ifndef LEN
#define LEN 8
#endif
int table[LEN];
int count(unsigned i) {
  if (i >= sizeof table / sizeof table[0]) return 0;
  return 1 + table[i] + count(i + 1);
}
int main(void) { printf("%d\n", count(0)); }
