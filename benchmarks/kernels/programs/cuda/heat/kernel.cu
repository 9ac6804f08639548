// One explicit step of the heat equation in a cube. A thread marches along z.
__global__ void heat_kernel(int n, float rate, const float *u, float *next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1)
    return;
  for (int z = 1; z < n - 1; z++) {
    int at = (z * n + y) * n + x;
    next[at] = u[at] + rate * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] +
                               u[at + n * n] - 6 * u[at]);
  }
}

void heat(int n, float rate, const float *u, float *next) {
  dim3 block(32, 8), grid((n + 31) / 32, (n + 7) / 8);
  heat_kernel<<<grid, block>>>(n, rate, u, next);
}
