// Why: a fixed size_t of SIZE_MAX ("no limit") that only a local's ?: compares must not be read as -1
// Expect: capped=original
#include <stdint.h>
#include <stdio.h>
size_t capped(size_t i, size_t limit) {
  if (i == 0) return 0;
  size_t m = i < limit ? i : limit;
  return m + capped(i - 1, limit);
}
int main(void) { printf("%zu\n", capped(9, SIZE_MAX)); }
