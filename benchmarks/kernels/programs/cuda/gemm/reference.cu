// Tiles of 32 by 32 in shared memory; a thread keeps four rows' sums in registers.
__global__ void gemm_kernel(int n, const float *__restrict__ a, const float *__restrict__ b,
                            float *__restrict__ c) {
  __shared__ float a_tile[32][32], b_tile[32][32];
  int x = threadIdx.x, y = threadIdx.y * 4;
  int row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
  float sum[4];
  for (int r = 0; r < 4; r++)
    sum[r] = row + r < n && col < n ? c[(row + r) * n + col] : 0;
  for (int top = 0; top < n; top += 32) {
    for (int r = 0; r < 4; r++) {
      a_tile[y + r][x] = row + r < n && top + x < n ? a[(row + r) * n + top + x] : 0;
      b_tile[y + r][x] = top + y + r < n && col < n ? b[(top + y + r) * n + col] : 0;
    }
    __syncthreads();
    for (int k = 0; k < min(32, n - top); k++)
      for (int r = 0; r < 4; r++)
        sum[r] += a_tile[y + r][k] * b_tile[k][x];
    __syncthreads();
  }
  for (int r = 0; r < 4; r++)
    if (row + r < n && col < n)
      c[(row + r) * n + col] = sum[r];
}

void gemm(int n, const float *a, const float *b, float *c) {
  gemm_kernel<<<dim3((n + 31) / 32, (n + 31) / 32), dim3(32, 8)>>>(n, a, b, c);
}
