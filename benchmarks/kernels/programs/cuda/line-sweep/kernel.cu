// The forward elimination of an ADI step: one tridiagonal system for each column of the grid.
__global__ void line_sweep_kernel(int n, const float *below, const float *above, float *diagonal,
                                  float *rhs) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n)
    for (int i = 1; i < n; i++) {
      float factor = below[i * n + j] / diagonal[(i - 1) * n + j];
      diagonal[i * n + j] -= factor * above[(i - 1) * n + j];
      rhs[i * n + j] -= factor * rhs[(i - 1) * n + j];
    }
}

void line_sweep(int n, const float *below, const float *above, float *diagonal, float *rhs) {
  line_sweep_kernel<<<(n + 63) / 64, 64>>>(n, below, above, diagonal, rhs);
}
