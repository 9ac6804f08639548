// Times the range test that hone wrote for gemm.cu. Launches nothing.
#include "gemm.cu"

#include <algorithm>
#include <cstdio>
#include <ctime>

static float pool[4][256 * 256];
// Read at every call, so that the compiler can hoist nothing.
static volatile int rows = 256, cols = 256, depth = 256;
static volatile unsigned width = 32, height = 8;
static float *volatile arrays[4] = {pool[0], pool[1], pool[2], pool[3]};

int main() {
  const int calls = 2000000;
  double best = 1e9;
  for (int round = 0; round < 15; round++) {
    int passed = 0;
    std::clock_t start = std::clock();
    for (int call = 0; call < calls; call++)
      passed += gemm_guard(hone_launch(dim3(height, width), dim3(width, height)), rows,
                           cols, depth, arrays[0], arrays[1], arrays[2], arrays[3]);
    double nanoseconds = (std::clock() - start) * 1e9 / CLOCKS_PER_SEC;
    if (passed != calls)
      return std::puts("the guard refused disjoint arrays"), 1;
    best = std::min(best, nanoseconds / calls);
  }
  std::printf("range test for four pointers: %.1f ns of CPU time\n", best);
}
