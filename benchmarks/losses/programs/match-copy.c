// A decompressor's copy, whose source overlaps its destination on purpose.
#include <stdio.h>

void copy_match(unsigned char *to, const unsigned char *from, int length) {
  for (int i = 0; i < length; i++)
    to[i] = from[i];
}

static unsigned char window[1 << 16];

int main(void) {
  unsigned state = 1, sum = 0;
  for (int block = 0; block < 10; block++) {
    int at = 8;
    while (at < 65000) {
      state = state * 1664525 + 1013904223;
      const int distance = 1 + (state >> 29), length = 9 + (state >> 20 & 31);
      window[at++] = state >> 12;
      copy_match(window + at, window + at - distance, length);
      at += length;
    }
    sum = sum * 31 + window[60000];
  }
  printf("%u\n", sum);
}
