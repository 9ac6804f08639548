// Why: member functions, const and not, in and outside their class, with private members
// Expect: best=fast ways=fast fall=both horner=fast scale=fast weigh=fast steps=fast grow=fast
// Expect: tail=fast
#include "../harness.h"

#include <algorithm>
#include <vector>

namespace shop {
class Basket {
public:
  explicit Basket(int n) : count(n) {
    for (int i = 0; i < n; i++)
      weight.push_back(i * 5 % 7 - (n == 6)), worth.push_back(i * 3 % 11);
  }
  int best(int item, int room) const;
  long ways(int n) noexcept;

private:
  typedef int Money;
  static const int Bonus = 2;
  int count;
  std::vector<int> weight, worth;
};
} // namespace shop

/// The greatest worth of the items from this one on.
int shop::Basket::best(int item, int room) const {
  if (item >= count)
    return Bonus;
  Money without = best(item + 1, room);
  if (weight[item] > room)
    return without;
  return std::max(without, this->worth[item] + this->best(item + 1, room - weight[item]));
}

namespace shop {
long Basket::ways(int n) noexcept { return n < 2 ? count : ways(n - 1) + Basket::ways(n - 2); }
} // namespace shop

struct Base {
  double rate = 0.75;
  double twice() const { return 2 * rate; }
};

struct Series : Base {
  double *x;
  int n;
  virtual ~Series() {}

  double fall(int k) const & { if (k < 2) return rate; return twice() * fall(k - 1) - fall(k - 2); }
  double horner(int i, double at) const { return i >= n ? 0 : x[i] + at * horner(i + 1, at); }
  void scale(int from, int to) {
    if (to - from == 1) {
      x[from] = x[from] * 1.5 + 1;
      return;
    }
    scale(from, (from + to) / 2);
    scale((from + to) / 2, to);
  }
  static long steps(int m, int k) { return m <= 0 || k <= 0 ? 1 : steps(m - 1, k) + steps(m, k - 1); }
  template <class T> T grow(T seed, int k) const {
    return k <= 1 ? seed : grow(seed, k - 1) + grow(seed, k - 2) / n;
  }
};

template <class T> struct Scales {
  T unit;
  T weigh(int a, int b) const;
  void tail(T *to, int k) {
    if (k == 0)
      return;
    tail(to, k - 1);
    to[k] = to[k - 1] + unit++;
  }
};
template <class U> U Scales<U>::weigh(int a, int b) const {
  return a <= 0 || b <= 0 ? unit : weigh(a - 1, b) + unit * (*this).weigh(a, b - 1);
}

int main() {
  for (int n = 2; n < 9; n++) {
    shop::Basket basket(n);
    Series series;
    series.x = A, series.n = n;
    Scales<double> scales{0.3};
    RUN(C[0] = basket.best(0, 9), C[1] = basket.ways(n));
    RUN(C[0] = series.fall(n - 1), C[1] = series.horner(0, 0.3), series.scale(1, 3 * n));
    RUN(C[0] = Series::steps(n, 4), C[1] = series.grow(0.1, n), C[2] = series.grow(7L, n));
    RUN(C[0] = scales.weigh(n, 3), C[1] = Scales<long>{3}.weigh(3, n), scales.tail(B, n));
  }
}
