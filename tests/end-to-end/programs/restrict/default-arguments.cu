// Why: a launcher must have every default template argument that its launches rely on.
// Expect: spelled=fast inherited=declined:no-launch given=fast leading=fast
#include <stdio.h>

#define ADD out[threadIdx.x] += N * in[threadIdx.x]

template <class T, int N = 2> __global__ void spelled(const T *in, T *out) { ADD; }

template <class T, int N = 3> __global__ void inherited(const T *in, T *out);
template <class T, int N> __global__ void inherited(const T *in, T *out) { ADD; }

template <int N = 4> __global__ void given(const int *in, int *out);
template <int N> __global__ void given(const int *in, int *out) { ADD; }

template <class T = int, int N> __global__ void leading(const T *in, T *out) { ADD; }

int main() {
  int *pool;
  cudaMallocManaged(&pool, 2 * sizeof *pool);
  pool[0] = pool[1] = 1;
  spelled<<<1, 1>>>(pool, pool + 1);
  inherited<<<1, 1>>>(pool, pool + 1);
  given<5><<<1, 1>>>(pool, pool + 1);
  leading<int, 6><<<1, 1>>>(pool, pool + 1);
  cudaDeviceSynchronize();
  printf("%d\n", pool[1]);
}
