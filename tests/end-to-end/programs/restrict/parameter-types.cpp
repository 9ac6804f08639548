// Why: restrict changes a parameter's type, and a clone is another function with other
// local types and no friends. Neither may break the build or select other code.
// Expect: by_reference=fast by_address=fast in_min=fast overloaded=fast declared_alike=fast
// Expect: in_template=fast captured=fast on_this=fast both=rewritten
// Expect: local_type=rewritten befriended=rewritten
// Expect: explicit_copy=rewritten move_only=rewritten
// Expect: greedy=fast
#include <algorithm>
#include <cstdio>

#define SUM for (int i = 0; i < n; i++) *out += in[i]

static void advance(int *&p) { ++p; }
void by_reference(int n, int *in, int *out) {
  for (int i = 0; i < n; i++, advance(in))
    *out += *in;
}

template <class T> void in_template(int n, T *in, T *out) {
  for (int i = 0; i < n; i++, advance(in))
    *out += *in;
}

void both(int n, int *in, int *out) {
  advance(in), advance(out);
  SUM;
}

void by_address(int n, int *in, int *out) {
  int **from = &in;
  for (int i = 0; i < n; i++)
    *out += (*from)[i];
}

void in_min(int n, int *in, int *out) {
  int *end = in + n;
  *out += std::min(in, end) == end;
  for (int *p = in; p < end; p++)
    *out += *p;
}

template <class T> int kind(T &) { return 1; }
static int kind(int *&) { return 2; }
int overloaded(int n, int *in, int *out) {
  SUM;
  return kind(out);
}

auto declared_alike(int n, int *in, int *out) -> decltype(out) {
  SUM;
  return out;
}

void captured(int n, int *in, int *out) {
  auto add = [&](int i) { *out += in[i]; };
  for (int i = 0; i < n; i++)
    add(i);
}

struct Cell {
  int value;
  int get() const { return value; }
};
void on_this(int n, bool first, const Cell *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += (first ? in[i] : in[i + 1]).get();
}

auto local_type(int n, int *in, int *out) {
  SUM;
  return [n] { return n; };
}

class Secret {
  int value = 1;
  friend int befriended(const Secret &, int, int *, int *);
};
int befriended(const Secret &secret, int n, int *in, int *out) {
  SUM;
  return secret.value;
}

struct Explicit {
  explicit Explicit(const Explicit &) = default;
  int n;
};
void explicit_copy(Explicit size, int *in, int *out) {
  int n = size.n;
  SUM;
}

struct MoveOnly {
  MoveOnly(MoveOnly &&) = default;
  int n;
};
void move_only(MoveOnly size, int *in, int *out) {
  int n = size.n;
  SUM;
}

struct Greedy {
  Greedy() = default;
  template <class T> Greedy(T &other) : copies(other.copies + 1) {}
  int copies = 0;
};
int greedy(Greedy counter, int n, int *in, int *out) {
  SUM;
  return counter.copies;
}

int main() {
  int in[4] = {1, 2, 3, 4}, out = 0;
  Cell cells[3] = {{1}, {2}, {3}};
  by_reference(2, in, &out), in_template(2, in, &out), by_address(2, in, &out);
  in_min(2, in, &out), declared_alike(2, in, &out), captured(2, in, &out);
  on_this(2, false, cells, &out);
  std::printf("%d\n", overloaded(2, in, &out));
  std::printf("%d\n", greedy(Greedy(), 2, in, &out));
  std::printf("%d\n", out);
}
