// Why: ranges follow from the launch geometry and the kernel's own tests. Each kernel
// is launched on arrays that touch, then on arrays that share one element.
// Flags: -std=c++11
// Expect: bounded=fast,original unbounded=fast,original grid_stride=fast,original
// Expect: plane=fast,original reversed=fast,original calls=fast,original
// Expect: generic=fast,original,fast,original nested=fast,original
// Expect: overloaded=fast,original,fast,original two_reads=fast with_symbol=fast,original
#include <stdio.h>

static unsigned *pool;

// Prints the last error and a digest of the pool, and fills the pool afresh.
static void show() {
  unsigned digest = 0;
  cudaDeviceSynchronize();
  for (unsigned i = 0; i < 1024; i++) {
    digest = digest * 31 + pool[i];
    pool[i] = i * i + 1;
  }
  printf("%d %08x\n", (int)cudaGetLastError(), digest);
}

__global__ void bounded(int n, const unsigned *in, unsigned *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] += in[i];
}

__global__ void unbounded(const unsigned *in, unsigned *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] += in[threadIdx.x];
}

__global__ void grid_stride(int n, const unsigned *in, unsigned *out) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] += in[i];
}

__global__ void plane(int rows, int cols, const unsigned *in, unsigned *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows)
    out[x * rows + y] = in[y * cols + x];
}

__global__ void reversed(const unsigned *last, unsigned *out) {
  int i = threadIdx.x;
  out[i] += last[-2 * i];
}

__device__ unsigned pair_at(const unsigned *in, int i) { return in[2 * i] + in[2 * i + 1]; }
__global__ void calls(const unsigned *in, unsigned *out) {
  out[threadIdx.x] = pair_at(in, threadIdx.x);
}

template <class T, int Count> __global__ void generic(const T *in, unsigned *out) {
  for (int k = 0; k < Count; k++)
    out[threadIdx.x] += in[threadIdx.x * Count + k];
}

namespace lib {
__global__ void nested(const unsigned *in, unsigned *out) { out[threadIdx.x] += in[threadIdx.x]; }
} // namespace lib

__global__ void overloaded(const unsigned *in, unsigned *out) {
  out[threadIdx.x] += in[threadIdx.x];
}
__global__ void overloaded(const unsigned char *in, unsigned *out) {
  out[threadIdx.x] -= in[threadIdx.x];
}

__global__ void two_reads(const unsigned *a, const unsigned *b, unsigned *out) {
  out[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x];
}

__device__ unsigned table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__global__ void with_symbol(unsigned *out) {
  for (int k = 0; k < 8; k++)
    out[threadIdx.x] += table[k];
}

int main() {
  cudaMallocManaged(&pool, 1024 * sizeof *pool);
  cudaMemset(pool, 0, 1024 * sizeof *pool);
  show();
  const unsigned char *bytes = (unsigned char *)pool;
  for (int shared = 0; shared < 2; shared++) {
    bounded<<<2, 32>>>(40, pool, pool + 40 - shared), show();
    unbounded<<<3, 8>>>(pool + 24 - shared, pool), show();
    grid_stride<<<2, 4>>>(100, pool, pool + 100 - shared), show();
    plane<<<dim3(2, 2), dim3(4, 4)>>>(5, 7, pool, pool + 35 - shared), show();
    reversed<<<1, 8>>>(pool + 22 - shared, pool), show();
    calls<<<1, 8>>>(pool, pool + 16 - shared), show();
    lib::nested<<<1, 8>>>(pool, pool + 8 - shared), show();
  }
  generic<unsigned, 3><<<1, 8>>>(pool, pool + 24), show();
  generic<unsigned, 3><<<1, 8>>>(pool, pool + 23), show();
  generic<unsigned char, 2><<<1, 8>>>(bytes, pool + 4), show();
  generic<unsigned char, 2><<<1, 8>>>(bytes, pool + 3), show();
  overloaded<<<1, 8>>>(pool, pool + 8), show();
  overloaded<<<1, 8>>>(pool, pool + 7), show();
  overloaded<<<1, 8>>>(bytes, pool + 2), show();
  overloaded<<<1, 8>>>(bytes, pool + 1), show();
  two_reads<<<1, 8>>>(pool, pool, pool + 8), show();

  void *symbol;
  cudaGetSymbolAddress(&symbol, table);
  with_symbol<<<1, 1>>>(pool), show();
  with_symbol<<<1, 1>>>((unsigned *)symbol + 4), show();
  cudaMemcpy(pool, symbol, sizeof table, cudaMemcpyDefault), show();
}
