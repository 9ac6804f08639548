// Each call passes another constant divisor.
#include <stdio.h>

static inline void split(int n, unsigned base, unsigned *rest, unsigned *digits) {
  for (int i = 0; i < n; i++) {
    digits[i] = rest[i] % base;
    rest[i] /= base;
  }
}

enum { COUNT = 1024 };
static unsigned times[COUNT], ticks[COUNT], seconds[COUNT], hours[COUNT];

int main(void) {
  unsigned long sum = 0;
  for (unsigned batch = 0; batch < 200; batch++) {
    for (unsigned i = 0; i < COUNT; i++)
      times[i] = (batch * COUNT + i) * 7919;
    split(COUNT, 64, times, ticks);
    split(COUNT, 4096, times, seconds);
    split(COUNT, 16, times, hours);
    sum += ticks[batch] + seconds[batch + 1] + hours[batch + 2] + times[batch + 3];
  }
  printf("%lu\n", sum);
}
