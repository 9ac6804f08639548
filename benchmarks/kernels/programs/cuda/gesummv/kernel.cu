// y = alpha * a * x + beta * b * x, for matrices that are stored by columns.
__global__ void gesummv_kernel(int n, float alpha, float beta, const float *a, const float *b,
                               const float *x, float *tmp, float *y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    tmp[i] = 0;
    y[i] = 0;
    for (int j = 0; j < n; j++) {
      tmp[i] += a[j * n + i] * x[j];
      y[i] += b[j * n + i] * x[j];
    }
    y[i] = alpha * tmp[i] + beta * y[i];
  }
}

void gesummv(int n, float alpha, float beta, const float *a, const float *b, const float *x,
             float *tmp, float *y) {
  gesummv_kernel<<<128, 64>>>(n, alpha, beta, a, b, x, tmp, y);
}
