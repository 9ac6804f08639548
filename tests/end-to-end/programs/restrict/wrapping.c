// Why: an index is worked out in its own type. In each second call the access
// wraps onto `out`, which exact arithmetic would put out of reach.
// Expect: narrow=fast,original narrow_signed=fast,original unsigned_sum=fast,original
// Expect: modulo=fast,original masked=fast,original huge_bound=fast,original
#include <limits.h>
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

void narrow(int n, int start, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[(unsigned char)(start + i)];
}

void narrow_signed(int n, int start, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[(signed char)(start + i)];
}

void unsigned_sum(unsigned n, unsigned start, const unsigned *in, unsigned *out) {
  for (unsigned i = 0; i < n; i++)
    *out += in[start + (i + 8)];
}

void modulo(int n, int size, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i % size];
}

void masked(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[(i + 12) & 15];
}

/* The guard's own products must not wrap either. */
void huge_bound(long n, const unsigned *in, unsigned *out) {
  for (long i = 0; i < n; i++) {
    *out += in[i];
    if (i == 5)
      break;
  }
}

int main(void) {
  unsigned *in = pool + 512;
  show();
  narrow(10, 200, in, in + 2), show();
  narrow(10, 250, in, in + 2), show();
  narrow_signed(10, 100, in, in - 126), show();
  narrow_signed(10, 125, in, in - 126), show();
  unsigned_sum(4, 0, in, in + 2), show();
  unsigned_sum(4, UINT_MAX - 7, in, in + 2), show();
  modulo(100, 8, in, in + 8), show();
  modulo(100, 9, in, in + 8), show();
  masked(10, in, in + 16), show();
  masked(10, in, in + 2), show();
  huge_bound(3, in, in + 3), show();
  huge_bound((1L << 62) + 1, in, in + 3), show();
  return 0;
}
