// A block shares tiles of bodies, and each thread keeps its own body in registers.
__global__ void gravity_kernel(int n, const float *__restrict__ x, const float *__restrict__ y,
                               const float *__restrict__ z, const float *__restrict__ mass,
                               float *__restrict__ ax, float *__restrict__ ay,
                               float *__restrict__ az) {
  __shared__ float4 tile[128];
  int i = blockIdx.x * 128 + threadIdx.x;
  float3 own = {}, sum = {};
  if (i < n)
    own = {x[i], y[i], z[i]}, sum = {ax[i], ay[i], az[i]};
  for (int first = 0; first < n; first += 128) {
    int mine = first + threadIdx.x;
    if (mine < n)
      tile[threadIdx.x] = {x[mine], y[mine], z[mine], mass[mine]};
    __syncthreads();
    for (int j = 0; j < min(128, n - first); j++) {
      if (first + j == i)
        continue;
      float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
      float r2 = dx * dx + dy * dy + dz * dz + 1e-6f;
      float pull = tile[j].w / (r2 * sqrtf(r2));
      sum.x += pull * dx, sum.y += pull * dy, sum.z += pull * dz;
    }
    __syncthreads();
  }
  if (i < n)
    ax[i] = sum.x, ay[i] = sum.y, az[i] = sum.z;
}

void gravity(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
             float *ay, float *az) {
  gravity_kernel<<<(n + 127) / 128, 128>>>(n, x, y, z, mass, ax, ay, az);
}
