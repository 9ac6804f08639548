// A constant trip count of 16 bytes, which is one vector instruction once inlined.
#include <stdio.h>
#include <string.h>

static void xor_bytes(unsigned char *out, const unsigned char *a, const unsigned char *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] ^ b[i];
}

static unsigned char message[4096];

int main(void) {
  unsigned char chain[16] = {1}, key[16], mixed[16];
  for (int i = 0; i < 4096; i++)
    message[i] = key[i % 16] = i * 37 + (i >> 5);
  for (int pass = 0; pass < 600; pass++)
    for (int at = 0; at < 4096; at += 16) {
      xor_bytes(mixed, message + at, chain, 16);
      mixed[pass % 16] += at >> 4;
      xor_bytes(chain, mixed, key, 16);
      memcpy(message + at, chain, 16);
    }
  printf("%d %d\n", chain[0], message[1234]);
}
