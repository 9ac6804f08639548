#include <cstdio>

__global__ void work(int n, const int *a, int *y) {
  int base = threadIdx.x * n;
#pragma unroll 2
  for (int j = 1; j < n - 1; j++)
    y[base + j] = a[base + j - 1] + a[base + j] + a[base + j + 1];
}

int main() {
  int *data;
  cudaMallocManaged(&data, 64 * sizeof(int));
  for (int i = 0; i < 64; i++)
    data[i] = i * i;
  work<<<1, 2>>>(8, data, data + 32);
  cudaDeviceSynchronize();
  printf("%d %d\n", data[33], data[46]);
}
