// Why: C++ has more places for a variable of which each thread has its own.
// Flags: -fopenmp
#include <cstdio>

namespace grid {
int width;
#pragma omp threadprivate(width)
} // namespace grid

struct Unit {
  static int scale;
#pragma omp threadprivate(scale)
  static int of(int x) { return scale * x; }
};
int Unit::scale;

int seed() { return 4; }
thread_local int offset = seed();
int shifted(int x) { return x + offset; }

int out[12];

int main() {
  grid::width = 2, Unit::scale = 3, offset = 5;
  for (int i = 0; i < 12; i++) // loop: serial obstacle(synchronisation)
    out[i] = i * grid::width;
  for (int i = 0; i < 12; i++) // loop: serial obstacle(synchronisation)
    out[i] += Unit::of(i);
  for (int i = 0; i < 12; i++) // loop: serial
    out[i] += shifted(i);
  for (int each : out)
    std::printf("%d\n", each);
}
