// Why: C++ constructs whose meaning a clone would change, or whose accesses are hidden.
// Expect: member=declined:unsupported-declaration folded=declined:unsupported-declaration
// Expect: specialised=declined:unsupported-declaration copies=declined:unsupported-declaration
// Expect: dispatches=declined:opaque-call through_views=rewritten

struct Sums {
  void member(const int *in, int *out) { *out += *in; }
};

constexpr void folded(const int *in, int *out) { *out += *in; }

template <class T> void specialised(const T *in, T *out) { *out += *in; }
template <> void specialised(const int *in, int *out) { *out -= *in; }

struct Counted {
  int copies = 0;
  Counted() = default;
  Counted(const Counted &other) : copies(other.copies + 1) {}
};
void copies(Counted counted, const int *in, int *out) { *out += *in + counted.copies; }

struct Source {
  virtual int next() = 0;
};
void dispatches(Source &source, int *out) {
  *out += source.next();
  *out += source.next();
}

struct View {
  int *data;
};
void through_views(int n, const View *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += in[i].data[0];
}

int main() {
  int in = 1, out = 2;
  Sums().member(&in, &out);
  specialised(&in, &out);
}
