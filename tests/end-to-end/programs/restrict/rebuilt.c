// Why: guards stay right when the program is built with other -D values than hone saw.
// Each call is apart under hone's values, and some overlap under the rebuild's.
// Flags: -DCOUNT=4 -DSTEP=1 -DELEMENT=char
// Rebuild: -UCOUNT -DCOUNT=8 -USTEP -DSTEP=3 -UELEMENT -DELEMENT=unsigned -DFAR
// Expect: by_macro=fast,original by_enumerator=original by_sizeof=original
// Expect: by_type=original by_conditional=original
#include <stdio.h>

static unsigned pool[1024];

/* Prints a digest of the pool and fills it afresh. */
static void show(void) {
  unsigned digest = 0;
  for (unsigned i = 0; i < 1024; i++) {
    digest = digest * 31 + pool[i];
    pool[i] = i * i + 1;
  }
  printf("%08x\n", digest);
}

enum { STRIDE = STEP };

void by_macro(const unsigned *in, unsigned *out) {
  for (int i = 0; i < COUNT; i++)
    *out += in[i];
}

void by_enumerator(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i * STRIDE];
}

void by_sizeof(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i * sizeof(ELEMENT)];
}

void by_type(int n, const ELEMENT *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

void by_conditional(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++) {
#ifdef FAR
    *out += in[i + 4];
#else
    *out += in[i];
#endif
  }
}

int main(void) {
  show();
  by_macro(pool, pool + 8), show();
  by_macro(pool, pool + 6), show();
  by_enumerator(4, pool, pool + 6), show();
  by_sizeof(4, pool, pool + 8), show();
  by_type(4, (ELEMENT *)pool, pool + 2), show();
  by_conditional(4, pool, pool + 6), show();
  return 0;
}
