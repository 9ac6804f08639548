// Why: a sum beyond the limit of ranges has no bound; it must not count as empty.
// Expect: ring=fast,original
#include <stdio.h>

void ring(int n, long start, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[(start + i + 8) % 16];
}

int main(void) {
  unsigned data[32];
  for (unsigned i = 0; i < 32; i++)
    data[i] = i + 1;
  ring(16, 0, data, data + 16);
  ring(16, 1L << 62, data, data + 3);
  printf("%u %u\n", data[16], data[3]);
  return 0;
}
