// c += a * b, with a thread for each element of c.
__global__ void gemm_kernel(int n, const float *a, const float *b, float *c) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && col < n)
    for (int k = 0; k < n; k++)
      c[row * n + col] += a[row * n + k] * b[k * n + col];
}

void gemm(int n, const float *a, const float *b, float *c) {
  dim3 block(32, 8), grid((n + 31) / 32, (n + 7) / 8);
  gemm_kernel<<<grid, block>>>(n, a, b, c);
}
