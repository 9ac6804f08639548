// Why: a loop that never repeats takes no step, and its counters keep their first values.
// A pointer that is null differs from every element. Each first call overlaps.
// Expect: after_loop=original,fast breaks_at_once=original,fast inner_loop=original,fast
// Expect: all_but=original,fast
#include <stdio.h>

void after_loop(int n, const unsigned *in, unsigned *out) {
  int k = 0;
  for (int i = 0; i < n; i++)
    k += i;
  *out += 1;
  *out += in[k];
}

void breaks_at_once(int n, const unsigned *in, unsigned *out) {
  for (int i = 0, k = 0;; k += i, i++) {
    *out += 1;
    *out += in[k];
    if (i >= n)
      break;
  }
}

void inner_loop(int n, const unsigned *in, unsigned *out) {
  for (int i = 0, k = 0; i < 4; i++, k++) {
    *out += in[k];
    for (int j = 0; j < n; j++)
      k += j;
  }
}

void all_but(int skips, const unsigned *in, unsigned *out) {
  const unsigned *skipped = skips ? in : NULL;
  for (const unsigned *p = in; p < in + 4; p++)
    if (p != skipped)
      *out += *p;
}

int main(void) {
  unsigned pool[64] = {1, 2, 3, 4};
  after_loop(0, pool, pool), after_loop(2, pool, pool + 63);
  breaks_at_once(0, pool, pool), breaks_at_once(2, pool, pool + 63);
  inner_loop(0, pool, pool + 2), inner_loop(2, pool, pool + 63);
  all_but(0, pool, pool), all_but(1, pool, pool + 63);
  printf("%u %u %u\n", pool[0], pool[2], pool[63]);
  return 0;
}
