// Why: nvcc rejects a kernel in an unnamed namespace if lookup finds a second such
// namespace, and warns about a launcher that a build does not use. A launch that depends
// on the order of its operands stays as it is.
// Flags: -DOPTIONAL
// Rebuild: -UOPTIONAL
// Expect: unnamed=fast named=fast early=fast global=fast optional=rewritten
// Expect: ordered=declined:no-launch
#include <stdio.h>

#define ADD out[threadIdx.x] += in[threadIdx.x]

namespace {
__global__ void unnamed(const int *in, int *out) { ADD; }
} // namespace

namespace library {
static __global__ void named(const int *in, int *out) { ADD; }

__global__ void early(const int *in, int *out);
void start(int *pool) { early<<<1, 4>>>(pool, pool + 8); }
__global__ void early(const int *in, int *out) { ADD; }
} // namespace library
using namespace library;

__global__ void global(const int *in, int *out) { ADD; }
__global__ void optional(const int *in, int *out) { ADD; }
__global__ void ordered(const int *in, int *out) { ADD; }

int main() {
  int *pool, n = 4;
  cudaMallocManaged(&pool, 16 * sizeof *pool);
  for (int i = 0; i < 16; i++)
    pool[i] = i;
  unnamed<<<1, 4>>>(pool, pool + 8);
  named<<<1, 4>>>(pool, pool + 8);
  start(pool);
  global<<<1, 4>>>(pool, pool + 8);
#ifdef OPTIONAL
  optional<<<1, 4>>>(pool, pool + 8);
#endif
  ordered<<<1, n++>>>(pool, pool + n);
  cudaDeviceSynchronize();
  printf("%d %d\n", pool[5], pool[9]);
}
