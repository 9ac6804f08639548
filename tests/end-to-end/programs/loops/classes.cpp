// Why: a directive must name its variables as C++ does, and fit the loop that it precedes.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

enum { N = 30 };
static int a[N], b[N], scratch[2];
namespace stats {
static int total, pair[2];
}
struct Counters {
  static int odd;
};
int Counters::odd;

struct Forward {
  int *at;
  int &operator*() const { return *at; }
  void operator++() { ++at; }
  bool operator!=(const Forward &other) const { return at != other.at; }
};
struct View {
  int *first, *last;
  Forward begin() const { return {first}; }
  Forward end() const { return {last}; }
};

constexpr int triangle(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) // loop: parallel reduction(+:sum)
    sum += i;
  return sum;
}

static void check(int n) {
  for (int i = 0; i < n; i++) // loop: serial
    if (b[i] > 5)
      throw std::runtime_error("too large");
}

// The handler sees what the loop left, since the last statement never runs.
static void risky() {
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(scratch)
    scratch[0] = a[i];
    scratch[1] = i;
    b[i] += scratch[0] * scratch[1];
  }
  check(N);
  scratch[0] = scratch[1] = 0;
}

static int attempt() {
  try {
    risky();
  } catch (const std::exception &) {
    return scratch[0] + scratch[1];
  }
  return 0;
}

int main(int count, char **) {
  for (int i{0}; i < N; ++i) // loop: parallel
    a[i] = i % 7;
  for (int &each : View{a, a + N}) // loop: parallel
    each += 2;
  for (int i = 0; i < std::min(count + 8, int(N)); ++i) // loop: parallel
    a[i] += 3;
  for (int i = 0; i < N; i++) // loop: parallel
    stats::total += a[i];
  for (int i = 0; i < N; i++) // loop: serial flow(odd,1)
    Counters::odd += a[i] % 2;
  for (int i = 0; i < N; i++) { // loop: parallel
    stats::pair[0] = a[i];
    b[i] = stats::pair[0] + 1;
  }
  std::printf("%d %d %d %d\n", stats::total, Counters::odd, triangle(count + 4), attempt());
}
