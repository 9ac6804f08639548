// Why: templates, namespaces, overloads and references, in the oldest C++ that hone supports.
// Flags: -std=c++11 -pedantic
// Expect: generic=fast,original,fast,original spaced=fast,original,fast,original
// Expect: nested=fast,original hidden=fast,original overloaded=fast,original,fast,original
// Expect: by_reference=fast,original defaulted=fast,original c_linkage=fast,original
// Expect: taken=fast,original through_view=fast,original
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

template <class T> void generic(int n, const T *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

template <int Stride> void spaced(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i * Stride];
}

namespace outer {
namespace inner {
void nested(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}
} // namespace inner
} // namespace outer

namespace {
void hidden(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}
} // namespace

void overloaded(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}
void overloaded(long n, const unsigned *in, unsigned *out) {
  for (long i = 0; i < n; i++)
    *out += in[2 * i];
}

void by_reference(int n, const unsigned *in, unsigned &out) {
  for (int i = 0; i < n; i++)
    out += in[i];
}

struct View {
  const unsigned *data;
};
void through_view(int n, const View &in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in.data[i];
}

void defaulted(const unsigned *in, unsigned *out, int n = 4) noexcept {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

extern "C" void c_linkage(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

// The names that hone would choose first are in use.
int taken_restrict = 3;
#define taken_guard 4
void taken(int n, const unsigned *in, unsigned *out) {
  for (int i = 0; i < n; i++)
    *out += in[i] * taken_restrict + taken_guard;
}

int main() {
  show();
  generic(4, pool, pool + 4), show();
  generic(4, pool, pool + 3), show();
  generic(4, (unsigned char *)pool, pool + 1), show();
  generic(5, (unsigned char *)pool, pool + 1), show();
  spaced<1>(4, pool, pool + 4), show();
  spaced<1>(4, pool, pool + 3), show();
  spaced<3>(4, pool, pool + 10), show();
  spaced<3>(4, pool, pool + 6), show();
  outer::inner::nested(4, pool, pool + 4), show();
  outer::inner::nested(4, pool, pool + 2), show();
  hidden(4, pool, pool + 4), show();
  hidden(4, pool, pool + 2), show();
  overloaded(4, pool, pool + 4), show();
  overloaded(4, pool, pool + 2), show();
  overloaded(4L, pool, pool + 7), show();
  overloaded(4L, pool, pool + 4), show();
  by_reference(4, pool, pool[4]), show();
  by_reference(4, pool, pool[2]), show();
  through_view(4, View{pool}, pool + 4), show();
  through_view(4, View{pool}, pool + 2), show();
  defaulted(pool, pool + 4), show();
  defaulted(pool, pool + 4, 6), show();
  c_linkage(4, pool, pool + 4), show();
  c_linkage(4, pool, pool + 2), show();
  taken(4, pool, pool + 4), show();
  taken(4, pool, pool + 2), show();
}
