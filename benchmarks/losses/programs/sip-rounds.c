// An inline helper without a loop, whose state lives in the caller's registers.
#include <stdint.h>
#include <stdio.h>

static inline uint64_t rotate(uint64_t x, int by) { return x << by | x >> (64 - by); }

static inline void half_round(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d, int s, int t) {
  *a += *b;
  *c += *d;
  *b = rotate(*b, s) ^ *a;
  *d = rotate(*d, t) ^ *c;
  *a = rotate(*a, 32);
}

int main(void) {
  uint64_t v0 = 0x736f6d65, v1 = 0x646f7261, v2 = 0x6c796765, v3 = 0x74656462;
  for (uint64_t word = 0; word < 60000; word++) {
    v3 ^= word;
    for (int round = 0; round < 2; round++) {
      half_round(&v0, &v1, &v2, &v3, 13, 16);
      half_round(&v2, &v1, &v0, &v3, 17, 21);
    }
    v0 ^= word;
  }
  printf("%llx\n", (unsigned long long)(v0 ^ v1 ^ v2 ^ v3));
}
