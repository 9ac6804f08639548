// Why: a clone also keeps in variables what restrict alone leaves in memory.
// Flags: -fmad=false
// Expect: difference=fast,original scale=fast
#include <stdio.h>

__global__ void difference(int n, const float *in, float *out) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 2; c < n - 2; c++)
    out[row * n + c] = in[row * n + c + 2] - in[row * n + c - 2];
  for (int c = 1; c < n; c++)
    out[row * n + c] += in[row * n + c] * in[row * n + c - 1];
}

template <class T> __global__ void scale(int n, T *a, const T *by) {
  int row = threadIdx.x;
  for (int c = row + 1; c < n; c++)
    a[row * n + c] = a[row * n + c] / a[row * n + row] + by[c];
}

int main() {
  float *a;
  cudaMallocManaged(&a, 2048 * sizeof *a);
  for (int i = 0; i < 2048; i++)
    a[i] = 1 + i % 13 / 7.0f;
  difference<<<1, 4>>>(64, a, a + 1024);
  difference<<<1, 1>>>(64, a, a + 1);
  scale<<<1, 4>>>(64, a, a + 1024);
  cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < 2048; i++)
    sum = sum * 0.999 + a[i];
  printf("%a\n", sum);
}
