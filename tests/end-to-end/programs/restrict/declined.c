// Why: each of these host functions has one thing that rules out a clone.
// Flags: -fopenmp
// Expect: by_pointer=declined:opaque-call with_assembly=declined:opaque-call
// Expect: jagged=rewritten unsized=rewritten
// Expect: gather=rewritten signals=declined:synchronisation
// Expect: polls=declined:synchronisation only_reads=declined:nothing-to-separate
// Expect: counts=declined:hidden-variable own_name=declined:names-itself
// Expect: per_compiler=declined:conditional-code
// Expect: stamped=declined:macro-definition defines=declined:macro-definition
// Expect: variadic=declined:unsupported-declaration threads=declined:parallel-region
// Expect: recursive=declined:too-complex jumps=declined:unsupported-region
// Expect: per_version=declined:conditional-code asserts=fast
#include <assert.h>
#include <stdio.h>

void by_pointer(void (*call)(void), const int *in, int *out) {
  *out += *in;
  call();
  *out += *in;
}

void with_assembly(const int *in, int *out) {
  *out += *in;
  __asm__ volatile("" ::: "memory");
  *out += *in;
}

void jagged(int n, int **rows, int *out) {
  for (int i = 0; i < n; i++)
    *out += rows[i][0];
}

void unsized(int n, const int *in, int *out) {
  extern int table[];
  for (int i = 0; i < n; i++)
    *out += in[i] + table[i];
}
int table[4];

void gather(int n, const int *index, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += in[index[i]];
}

void signals(const int *in, int *out, int *ready) {
  *out = *in;
  __atomic_store_n(ready, 1, __ATOMIC_RELEASE);
}

void polls(volatile int *ready, const int *in, int *out) {
  while (!*ready)
    ;
  *out = *in;
}

int only_reads(const int *a, const int *b) { return *a + *b; }

void counts(const int *in, int *out) {
  static int calls;
  *out += *in + calls++;
}

void own_name(const int *in, int *out) { *out += *in + sizeof __func__; }

void per_compiler(const int *in, int *out) {
#ifdef __clang__
  *out += in[0];
#else
  *out += in[1];
#endif
}

void per_version(const int *in, int *out) { *out += in[__GNUC__]; }

#define DEFINE(name) void name(const int *in, int *out) { *out += *in; }
DEFINE(stamped)

void defines(const int *in, int *out) {
#define TWICE(x) (2 * (x))
  *out += TWICE(*in);
}

void variadic(const int *in, int *out, ...) { *out += *in; }

void threads(int n, const int *in, int *out) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    out[i] += in[i];
}

void recursive(int n, const int *in, int *out) {
  if (n > 0) {
    recursive(n / 2, in, out);
    *out += in[n];
    recursive(n / 3, in, out);
  }
}

void jumps(int n, const int *in, int *out) {
  int i = 0;
  if (n & 1)
    goto inside;
  for (; i < n; i++) {
    *out += in[i];
  inside:
    *out *= 3;
  }
}

/* The exception: only a failing assert may name the clone. */
void asserts(int n, const int *in, int *out) {
  assert(n > 0);
  for (int i = 0; i < n; i++)
    *out += in[i];
}

int main(void) {
  int in[4] = {1, 2, 3, 4}, out = 0;
  asserts(4, in, &out);
  printf("%d\n", out);
  return 0;
}
