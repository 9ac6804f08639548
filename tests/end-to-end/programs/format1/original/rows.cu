#include <cstdio>

__global__ void row_sums(int rows, int cols, const float *matrix, float *sums) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int col = 0; col < cols; col++)
      sums[row] += 2 * matrix[row * cols + col];
}

int main() {
  float *data;
  cudaMallocManaged(&data, 64 * sizeof *data);
  for (int i = 0; i < 64; i++)
    data[i] = i;
  row_sums<<<2, 4>>>(6, 8, data, data + 48);
  cudaDeviceSynchronize();
  printf("%g %g\n", data[48], data[53]);
}
