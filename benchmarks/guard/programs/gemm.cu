// A kernel with four pointers, two of them written: five pairs to tell apart.
__global__ void gemm(int rows, int cols, int depth, float *a, float *b,
                     float *c, float *copy) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && col < cols) {
    for (int k = 0; k < depth; k++)
      c[row * cols + col] += a[row * depth + k] * b[k * cols + col];
    copy[col * rows + row] = c[row * cols + col];
  }
}

void multiply(int n, float *a, float *b, float *c, float *copy) {
  gemm<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(n, n, n, a, b, c, copy);
}
