// The sums stay in registers. A warp reads x as a broadcast, so shared memory would add nothing.
__global__ void gesummv_kernel(int n, float alpha, float beta, const float *__restrict__ a,
                               const float *__restrict__ b, const float *__restrict__ x,
                               float *__restrict__ tmp, float *__restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float first = 0, second = 0;
  for (int j = 0; j < n; j++) {
    first += a[j * n + i] * x[j];
    second += b[j * n + i] * x[j];
  }
  tmp[i] = first;
  y[i] = alpha * first + beta * second;
}

void gesummv(int n, float alpha, float beta, const float *a, const float *b, const float *x,
             float *tmp, float *y) {
  gesummv_kernel<<<(n + 63) / 64, 64>>>(n, alpha, beta, a, b, x, tmp, y);
}
