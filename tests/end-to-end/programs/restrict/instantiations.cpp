// Why: a template's guard must compile for every instantiation.
// Expect: opaque=declined:indirect-pointer counted=declined:unsupported-region
// Expect: special=declined:unsupported-region alike=fast,fast between=fast,original
#include <cstdio>

template <class T> void opaque(int n, const T *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += ((const int *)in)[i];
}

struct Two {};
static bool operator<(int i, Two) { return i < 2; }
template <class Count> void counted(Count n, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

template <class T> struct Size {
  int n;
  int get() const { return n; }
};
template <> struct Size<long> {
  int get() const { return 1; }
};
template <class T> void special(const Size<T> &size, const T *in, T *out) {
  for (int i = 0; i < size.get(); i++)
    *out += in[i];
}

struct Pair {
  int a, b;
};
template <class T> void alike(int n, const T *in, T *out) {
  for (int i = 0; i < n; i++)
    out[i] = in[i];
}

template <class T> void between(const T *first, const T *last, T *out) {
  for (; first != last; ++first)
    *out += *first;
}

int main() {
  int in[4] = {1, 2, 3, 4}, out[2] = {};
  long wide[2] = {1, 2};
  Pair pairs[2] = {{1, 2}, {3, 4}};
  alike(2, in, out), alike(1, pairs, pairs + 1);
  opaque(2, in, out), opaque(2, (void *)in, out);
  counted(2, in, out), counted(Two(), in, out);
  special(Size<int>{2}, in, out), special(Size<long>(), wide, wide + 1);
  between(in, in + 3, in + 3), between(in, in + 3, in + 2);
  std::printf("%d %d %d %ld %d\n", out[0], in[2], in[3], wide[1], pairs[1].a);
}
