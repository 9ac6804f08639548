// The recurrences stay in registers.
__global__ void line_sweep_kernel(int n, const float *__restrict__ below,
                                  const float *__restrict__ above, float *__restrict__ diagonal,
                                  float *__restrict__ rhs) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j >= n)
    return;
  float pivot = diagonal[j], carried = rhs[j];
  for (int i = 1; i < n; i++) {
    int at = i * n + j;
    float factor = below[at] / pivot;
    diagonal[at] = pivot = diagonal[at] - factor * above[at - n];
    rhs[at] = carried = rhs[at] - factor * carried;
  }
}

void line_sweep(int n, const float *below, const float *above, float *diagonal, float *rhs) {
  line_sweep_kernel<<<(n + 63) / 64, 64>>>(n, below, above, diagonal, rhs);
}
