// Why: nvcc carries no element to the next iteration, but does split a loop at its counter.
// Flags: -fmad=false
// Expect: march=fast eliminate=fast,original others=fast nearby=fast
#include <stdio.h>

__global__ void march(int n, const float *u, float *next) {
  int x = threadIdx.x;
  for (int z = 1; z < n - 1; z++) {
    int at = z * n + x;
    next[at] = u[at - n] + u[at + n] - 2 * u[at];
  }
}

__global__ void eliminate(int n, const float *factor, float *rhs) {
  int j = threadIdx.x;
  for (int i = 1; i < n; i++)
    rhs[i * n + j] -= factor[i * n + j] * rhs[(i - 1) * n + j];
}

__global__ void others(int n, const float *x, float *sum) {
  int i = threadIdx.x;
  for (int j = 0; j < n; j++)
    if (j != i)
      sum[i] += x[j] - x[i];
}

__global__ void nearby(int n, const float *x, float *sum) {
  int i = threadIdx.x;
  for (int j = 0; j < n; j++)
    if (x[j] < x[i])
      sum[i] += x[j];
}

int main() {
  float *a;
  cudaMallocManaged(&a, 512 * sizeof *a);
  for (int i = 0; i < 512; i++)
    a[i] = 0.25f + i % 13 / 17.0f;
  march<<<1, 12>>>(12, a, a + 256);
  eliminate<<<1, 12>>>(12, a, a + 256);
  eliminate<<<1, 1>>>(4, a, a + 4);
  others<<<1, 12>>>(12, a, a + 256);
  nearby<<<1, 12>>>(12, a, a + 256);
  cudaDeviceSynchronize();
  for (int i = 0; i < 512; i++)
    printf("%a\n", a[i]);
}
