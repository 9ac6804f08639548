// y += matrix * x, with one thread for each row. Prints a checksum of y.
#include <cstdio>

__global__ void matvec(int rows, int cols, float *matrix, float *x, float *y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int col = 0; col < cols; col++)
      y[row] += matrix[row * cols + col] * x[col];
}

static float *filled(int count) {
  float *values;
  cudaMallocManaged(&values, count * sizeof(float));
  for (int i = 0; i < count; i++)
    values[i] = 1.0f / (1 + i % 17);
  return values;
}

int main() {
  const int rows = 500, cols = 300;
  float *matrix = filled(rows * cols), *x = filled(cols), *y = filled(rows);
  matvec<<<(rows + 63) / 64, 64>>>(rows, cols, matrix, x, y);
  cudaDeviceSynchronize();

  double sum = 0;
  for (int row = 0; row < rows; row++)
    sum += y[row];
  std::printf("%a\n", sum);
}
