// Why: a kernel's parameters are arrays by an alias, which may depend on template arguments.
// Expect: summed=fast,original unsized=fast,original
#include <stdio.h>

template <int N, class T> using Rows = T[2][N];
typedef int Open[];

template <int N, class T> __global__ void summed(const Rows<N, T> in, Rows<N, T> out) {
  for (int i = 0; i < N; i++)
    out[0][0] += in[1][i];
}

__global__ void unsized(const Open in, Open out) {
  for (int i = 0; i < 4; i++)
    out[0] += in[i];
}

int main() {
  int(*pool)[4];
  cudaMallocManaged(&pool, 3 * sizeof *pool);
  for (int i = 0; i < 12; i++)
    pool[i / 4][i % 4] = i + 1;
  summed<<<1, 1>>>(pool + 1, pool);
  summed<<<1, 1>>>(pool, pool + 1);
  unsized<<<1, 1>>>(pool[0], pool[2]);
  unsized<<<1, 1>>>(pool[2], pool[2] + 1);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", pool[0][0], pool[1][0], pool[2][0], pool[2][1]);
}
