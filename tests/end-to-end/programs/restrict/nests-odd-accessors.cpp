// Why: a guard or a hoisted value repeats a call, which must mean the same there.
// Flags: -std=c++17
// Expect: by_default=fast
#include "../harness.h"
#include <vector>

class Grid {
public:
  Grid(double *cells, int width) : cells(cells), width(width) {}
  double &operator()(int r, int c) const { return cells[r * (width - c)]; }
  double &at(int r, int c = 3) const { return cells[r * width + c]; }
  double &operator%(int r) const { return cells[r]; }

private:
  double *cells;
  int width;
};

// Along the band the address is greatest in the middle.
void band(const Grid &a, double *y, int n) {
  for (int i = 0; i < n; i++)
    for (int k = i; k < i + 3; k++)
      y[i] += a(i, k);
}

#define BOTH i, k
void by_default(const Grid &a, double *y, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += a.at(k);
}
void by_macro(const Grid &a, double *y, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += a.at(BOTH);
}
void infix(const Grid &a, double *y, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += a % k;
}
void own_type(Grid &a, double *y, int n) {
  for (int i = 0; i < n; i++) {
    using Fixed = const Grid;
    for (int k = 0; k < n; k++)
      y[i] += static_cast<Fixed &>(a).at(k, 0);
  }
}

struct View {
  double *start;
  double &at(int k) const { return start[k]; }
};
#define start 3
void hidden_member(const View &a, double *y, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      y[i] += a.at(k);
}

static int pick(int &&value, int i) { return value + i; }
static int pick(const int &value, int i) { return value - i; }
static char bump(char &c) { return c + 1; }
static char bump(const char &c) { return c + 2; }

struct Counts {
  int n, *y;
  std::vector<char> from, to;
  int size() const { return n; }
  void binds() {
    for (int i = 0; i < n; i++)
      y[i] = pick(size(), i);
  }
  void deduces() {
    for (int i = 0; i < n; i++) {
      decltype(auto) count = size();
      count += i;
      y[i] += count;
    }
  }
  void casts() {
    for (std::size_t i = 0; i < to.size(); i++)
      to[i] = bump(static_cast<const std::vector<char> &>(from)[i]);
  }
};

int main() {
  for (int shift = 0; shift < 40; shift++)
    RUN(band({A, 12}, A + shift, 11));
  Grid a(A, 9);
  RUN(by_default(a, B, 9), by_macro(a, B, 9), infix(a, B, 9), own_type(a, B, 9));
  RUN(hidden_member({A}, B, 9));
  int y[9];
  Counts c{9, y, std::vector<char>(9, 1), std::vector<char>(9)};
  c.binds(), c.deduces(), c.casts();
  printf("%d %d %d %d\n", y[3], c.to[3], pick(y[0], 1), bump(c.to[0]));
}
