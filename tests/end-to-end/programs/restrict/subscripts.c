// Why: ranges are tight. Each function is called with arrays that touch, then with
// arrays that share one element, first above and then below.
// Flags: -std=c99 -pedantic
// Expect: linear=fast,original,fast,original rows=fast,original,fast,original
// Expect: matrix=fast,original,fast,original cube=fast,original,fast,original
// Expect: squares=fast,original,fast,original strided=fast,original,fast,original
// Expect: backwards=fast,original,fast,original stencil=fast,original,fast,original
// Expect: triangle=fast,original,fast,original walk=fast,original,fast,original
// Expect: through_callees=fast,original,fast,original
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

void linear(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

void rows(int n, int m, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      *out += in[i * m + j];
}

void matrix(int n, int m, unsigned in[n][m], unsigned *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      *out += in[i][j];
}

void cube(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        *out += in[(i * n + j) * n + k];
}

void squares(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i * i];
}

void strided(int n, int stride, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i * stride];
}

void backwards(int n, const unsigned *in, unsigned *out) {
  for (int i = n - 1; i >= 0; i--)
    *out += in[i];
}

void stencil(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i - 1] + in[i + 1];
}

void triangle(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      *out += in[i * n + j];
}

void walk(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += *in++;
}

static unsigned at(const unsigned *p, int i) { return p[i + 2]; }
static void bump(unsigned *p, unsigned by) { *p += by; }
void through_callees(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    bump(out, at(in + 1, i));
}

/* The call reads in[first] to in[last]. */
#define AROUND(first, last, call)                                              \
  for (int k = 0; k < 4; k++) {                                                \
    const int offsets[] = {last + 1, last, first - 1, first};                  \
    unsigned *in = pool + 512, *out = in + offsets[k];                         \
    call;                                                                      \
    show();                                                                    \
  }

int main(void) {
  show();
  AROUND(0, 9, linear(10, in, out))
  AROUND(0, 14, rows(3, 5, in, out))
  AROUND(0, 14, matrix(3, 5, (unsigned(*)[5])in, out))
  AROUND(0, 63, cube(4, in, out))
  AROUND(0, 81, squares(10, in, out))
  AROUND(-27, 0, strided(10, -3, in, out))
  AROUND(0, 9, backwards(10, in, out))
  AROUND(-1, 10, stencil(10, in, out))
  AROUND(0, 24, triangle(5, in, out))
  AROUND(0, 9, walk(10, in, out))
  AROUND(3, 12, through_callees(10, in, out))
  return 0;
}
