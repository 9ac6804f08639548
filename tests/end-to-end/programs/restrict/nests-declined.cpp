// Why: each nest has an obstacle, and the reason names it.
// Expect: appends=declined:opaque-call dispatches=declined:opaque-call
// Expect: advances=declined:indirect-pointer sometimes=declined:indirect-pointer
// Expect: hinted=declined:unsupported-region catches=declined:opaque-call
// Expect: only_reads=declined:nothing-to-separate unshared=declined:parallel-region
// Expect: numbered=declined:names-itself polls=declined:synchronisation
// Flags: -Wno-unknown-pragmas
#include "../harness.h"
#include <vector>

struct System {
  int n;
  double *y, *a;
  volatile int stop;
};

void appends(std::vector<double> &y) {
  for (std::size_t i = 0; y.size() < 9; i++)
    y.push_back(y[i] / 3);
}

struct Shape {
  virtual double area() { return 2; }
};
void dispatches(System &s, Shape &shape) {
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += s.a[j] * shape.area();
}

void advances(System &s) {
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += *s.a++;
}

// The guard may not follow 'other', which the original might never do.
void sometimes(System &s, const System *other) {
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += s.a[j] < 0 ? other->a[j] : 1;
}

void hinted(System &s) {
#pragma GCC unroll 2
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += s.a[j];
}

void catches(System &s, const std::vector<double> &x) {
  for (int i = 0; i < s.n; i++)
    try {
      s.y[i] += x.at(i);
    } catch (...) {
      s.y[i] = 0;
    }
}

double only_reads(const System &s) {
  double sum = 0;
  for (int i = 0; i < s.n; i++)
    sum += s.a[i];
  return sum;
}

// Another build would share the loop out.
void unshared(System &s) {
#pragma omp parallel for
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += s.a[j];
}

void numbered(System &s) {
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n; j++)
      s.y[i] += s.a[j] * __LINE__;
}

void polls(System &s) {
  for (int i = 0; i < s.n; i++)
    for (int j = 0; j < s.n && !s.stop; j++)
      s.y[i] += s.a[j];
}

int main() {
  System s = {5, A, B, 0};
  Shape shape;
  std::vector<double> y = {1};
  RUN(appends(y), dispatches(s, shape), sometimes(s, nullptr), hinted(s), catches(s, {1, 2}));
  RUN(unshared(s), numbered(s), polls(s), advances(s));
  printf("%a %a\n", only_reads(s), y[8]);
}
