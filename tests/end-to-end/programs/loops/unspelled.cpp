// Why: C++ reaches variables and runs code that a loop's text does not show.
// Flags: -std=c++17
extern "C" int printf(const char *, ...);

enum { N = 20 };
static int b[N], by_argument = 1, by_member = 1, by_reference, by_template, turn, rows[4][N];
static int &alias = by_reference;
namespace left { int pair[2], sum; }
namespace right { int pair[2]; }

static int same(int value = by_argument) { return value; }
struct Defaulted { int value = by_member; };

template <int &Scratch> void stage() {
  for (int i = 0; i < N; i++) { // loop: serial output(by_template)
    Scratch = i;
    b[i] += Scratch;
  }
}

template <bool Once> void count() {
  for (int i = 0; i < N; i++) { // loop: parallel directive(no)
    b[i] += i;
    if constexpr (Once)
      break;
  }
}

template <bool Fails> void attempt() {
  for (int i = 0; i < N; i++) { // loop: parallel directive(no)
    b[i] += i;
    if constexpr (Fails)
      throw i;
  }
}

void hidden() {
  for (int i = 0; i < N; i++) // loop: serial flow(by_argument,1)
    by_argument += same();
  for (int i = 0; i < N; i++) // loop: serial flow(by_member,1)
    by_member += Defaulted{}.value;
  for (int i = 0; i < N; i++) { // loop: serial output(by_reference)
    alias = i;
    b[i] += by_reference;
  }
  stage<by_template>();
  count<false>();
  attempt<false>();
}

namespace right {
void show() {
  for (int i = 0; i < 2; i++)
    printf("%d ", pair[i]);
}
}

void qualified() {
  right::show();
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(::right::pair)
    right::pair[0] = i;
    b[i] += right::pair[0];
  }
}

void imported() {
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(::left::pair)
    using namespace left;
    pair[0] = i;
    sum += pair[0];
  }
}

struct Cursor {
  explicit Cursor(int *at) : at(at) {}
  int &operator*() const { return *at; }
  int &operator[](long by) const { return at[by]; }
  void operator++() { ++at; }
  void operator+=(long by) { at += by; }
  bool operator!=(Cursor other) const { return at != other.at; }
  int *at;
};
struct Cells {
  Cursor begin() const { return Cursor(b); }
  Cursor end() const { return Cursor(b + N); }
};
struct Point { int x, y; } points[N];
enum Level { Low, High = 100 };
static auto &next_row() { return rows[turn++]; }

void uncopied() {
  Cursor cursor(b);
  for (int i = 0; i < N; i++) { // loop: parallel directive(no)
    cursor.at = b + i;
    *cursor.at += 1;
  }
  Level level = Low;
  for (int i = 0; i < N; i++) { // loop: parallel induction(level) directive(no)
    b[i] += level;
    level = Level(level + 1);
  }
  for (int &each : next_row()) // loop: parallel directive(no)
    each += 1;
  for (int &each : Cells()) // loop: parallel directive(no)
    each += 2;
  for (auto &[x, y] : points) // loop: parallel directive(yes)
    x = y + 1;
  auto [x, y] = points[1];
  for (int i = 0; i < N; i++) // loop: parallel directive(no)
    b[i] += x - y;
  int t = 2;
  for (int &each : rows[t]) { // loop: parallel private(t) directive(yes)
    t = each + 1;
    each = t;
  }
}

namespace {
int seen[2];
struct Reporter {
  ~Reporter() { printf("%d ", seen[0]); }
};

void check(int count) {
  if (count)
    throw count;
}

// The destructor sees what the loop left, since the last statement never runs.
void unwind(int count) {
  Reporter reporter;
  for (int i = 0; i < N; i++) { // loop: parallel lastprivate(seen)
    seen[0] = i;
    b[i] += seen[0];
  }
  check(count);
  seen[0] = 0;
}
} // namespace

int main(int count, char **) {
  hidden();
  qualified();
  imported();
  uncopied();
  try {
    unwind(count);
  } catch (int) {
    printf("%d %d %d %d %d %d\n", b[7], by_argument, by_member, left::sum, turn, rows[2][5]);
  }
}
