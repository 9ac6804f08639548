#include <cstdio>

template <class T, int Gain = 2>
__global__ void work(int rows, int cols, const T *a, T *y) {
  int row = threadIdx.x;
  if (row < rows)
    for (int col = 0; col < cols; col++)
      y[row] += Gain * a[row * cols + col];
}

int main() {
  int *data;
  cudaMallocManaged(&data, 64 * sizeof(int));
  for (int i = 0; i < 64; i++)
    data[i] = i;
  work<int><<<1, 8>>>(2, 3, data, data + 32);
  cudaDeviceSynchronize();
  printf("%d %d\n", data[32], data[34]);
}
