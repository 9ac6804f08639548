// Why: what counts as overlap: bytes, not elements or types, and only where one side writes.
// Expect: reads_overlap=fast,original bytes=fast,original writes_overlap=fast,original
// Expect: empty=fast,fast,original with_global=fast,original returns=fast,original
// Expect: copies=fast,original members=fast,original
#include <stdio.h>
#include <string.h>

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

void reads_overlap(int n, const unsigned *a, const unsigned *b, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += a[i] * b[i];
}

void bytes(int n, const unsigned char *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

void writes_overlap(int n, unsigned *a, unsigned *b) {
  for (int i = 0; i < n; i++) {
    *a += 1;
    b[i] = 7;
  }
}

void empty(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    out[i] += in[i];
}

void with_global(int n, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += pool[i];
}

unsigned returns(unsigned *a, unsigned *b) {
  *a = 1;
  *b = 2;
  return *a;
}

void copies(size_t n, unsigned *seen, unsigned *to) {
  *seen += 1;
  memset(to, 0, n);
  *seen += 1;
}

struct pair {
  unsigned first, second;
};
void members(int n, const struct pair *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i].first + in[i].second;
}

int main(void) {
  unsigned local = 0;
  show();
  reads_overlap(8, pool, pool, pool + 8), show();
  reads_overlap(8, pool, pool + 1, pool + 8), show();
  bytes(8, (unsigned char *)pool, pool + 2), show();
  bytes(9, (unsigned char *)pool, pool + 2), show();
  writes_overlap(8, pool + 8, pool), show();
  writes_overlap(8, pool + 7, pool), show();
  empty(0, pool, pool), show();
  empty(-5, NULL, NULL), show();
  empty(2, pool, pool + 1), show();
  with_global(8, &local), printf("%u\n", local);
  with_global(8, pool + 3), show();
  printf("%u\n", returns(pool, pool + 1));
  printf("%u\n", returns(pool, pool));
  copies(16, pool + 4, pool), show();
  copies(17, pool + 4, pool), show();
  members(4, (struct pair *)pool, pool + 8), show();
  members(4, (struct pair *)pool, pool + 7), show();
  return 0;
}
