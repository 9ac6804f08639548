// Why: two vectors are one or share nothing, and their elements are not the members of a class.
#include <algorithm>
#include <cstdio>
#include <vector>

using Row = std::vector<int>;
using Table = std::vector<Row>;
struct Point { int x, y, z[3]; };

void combine(Row &c, const Row &a, const Row &b) {
  for (size_t i = 0; i < c.size(); ++i) // loop: parallel
    c[i] = a[i] + b[i] + 1;
  for (size_t i = 1; i < c.size(); ++i) // loop: serial alias(c,a) flow(c,1)
    c[i] += a[i - 1];
}

void shifted(Row &c, const Row &a) {
  const int *from = a.data() + 1;
  for (size_t i = 0; i + 1 < c.size(); ++i) // loop: serial anti(c,1)
    c[i] = from[i];
}

Row smooth(const Row &a) {
  Row result(a.size());
  for (size_t i = 1; i + 1 < a.size(); ++i) // loop: parallel
    result[i] = a[i - 1] + a[i + 1];
  return result;
}

void combine(Table &c, const Table &a) {
  for (size_t i = 0; i < c.size(); ++i)      // loop: parallel
    for (size_t j = 0; j < c[i].size(); ++j) // loop: parallel
      c[i][j] += a[i][j];
  for (size_t i = 1; i < c.size(); ++i) // loop: serial alias(c,a)
    for (size_t j = 0; j < c[i].size(); ++j)
      c[i][j] += a[i - 1][j];
}

// Neither vector changes, so `restrict` allows them to be one.
static void carry(Row &c, const Row &a) {
  for (size_t i = 1; i < c.size(); ++i) // loop: serial alias(c,a)
    c[i] += a[i - 1];
}
void carry_restricted(Row &__restrict c, const Row &__restrict a) { carry(c, a); }

struct Grid {
  int size = 9, scale = 2;
  Row now = Row(9, 1), next = Row(9);
  void step() {
    for (int i = 1; i < size; i++) // loop: parallel
      next[i] = scale * now[i - 1];
    for (int i = 1; i < size; i++) // loop: serial flow(now,1)
      now[i] = next[i] + now[i - 1];
  }
};

void bytes(std::vector<unsigned char> &v, std::vector<Point> &p, const std::vector<Point> &q) {
  for (size_t i = 0; i < v.size(); ++i) // loop: parallel
    v[i] = 255 - v[i];
  for (size_t i = 0; i < p.size(); ++i) // loop: parallel
    p[i] = q[i];
}

static int next_of(int &state) { return state = state * 7 % 11; }

int greatest(Row &v) {
  int most = 0;
  for (size_t i = 0; i < v.size(); ++i) // loop: parallel reduction(max:most)
    if (v[i] > most)
      most = v[i];
  int drawn = 0;
  for (size_t i = 0; i < v.size(); ++i) // loop: serial flow(drawn)
    if (next_of(v[i]) > drawn)
      drawn = next_of(v[i]);
  return most * 100 + drawn;
}

int main() {
  Row v(12, 1);
  combine(v, v, v);
  shifted(v, v);
  carry_restricted(v, v);
  Table t(5, smooth(v));
  combine(t, t);
  Grid grid;
  grid.step();
  std::vector<unsigned char> image(7, 3);
  std::vector<Point> p(4), q(4, Point{1, 2, {3}});
  bytes(image, p, q);
  std::printf("%d %d %d %d %d\n", t[4][7], grid.now[8], image[6], p[3].y, greatest(v));
}
