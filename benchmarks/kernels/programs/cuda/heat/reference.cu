// The three values along z move through registers.
__global__ void heat_kernel(int n, float rate, const float *__restrict__ u,
                            float *__restrict__ next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1)
    return;
  int plane = n * n, at = plane + y * n + x;
  float below = u[at - plane], here = u[at];
  for (int z = 1; z < n - 1; z++, at += plane) {
    float above = u[at + plane];
    next[at] =
        here + rate * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + below + above - 6 * here);
    below = here;
    here = above;
  }
}

void heat(int n, float rate, const float *u, float *next) {
  heat_kernel<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(n, rate, u, next);
}
