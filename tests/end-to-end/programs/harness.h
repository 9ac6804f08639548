/* Arrays with known contents, and a hash of them all. */
#include <stdio.h>

enum { SIZE = 4096 };
static double pool[4 * SIZE];
static double *const A = pool, *const B = pool + SIZE, *const C = pool + 2 * SIZE,
                     *const D = pool + 3 * SIZE;

static void reset(void) {
  for (int i = 0; i < 4 * SIZE; i++)
    pool[i] = (i * 37 % 101) / 103.0 + 0.25;
}

static void show(void) {
  unsigned long long hash = 0;
  for (unsigned i = 0; i < sizeof pool; i++)
    hash = hash * 1099511628211ULL + ((const unsigned char *)pool)[i];
  printf("%016llx\n", hash);
}

#define RUN(...) (reset(), (void)A, (void)B, (void)C, (void)D, __VA_ARGS__, show())
