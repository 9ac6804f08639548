// A block shares tiles of charges, and each thread keeps its own position and sum in registers.
__global__ void coulomb_kernel(int n, const float *__restrict__ x, const float *__restrict__ y,
                               const float *__restrict__ z, const float *__restrict__ charge,
                               float *__restrict__ potential) {
  __shared__ float4 tile[128];
  int i = blockIdx.x * 128 + threadIdx.x;
  float3 own = {};
  float sum = 0;
  if (i < n)
    own = {x[i], y[i], z[i]}, sum = potential[i];
  for (int first = 0; first < n; first += 128) {
    int mine = first + threadIdx.x;
    if (mine < n)
      tile[threadIdx.x] = {x[mine], y[mine], z[mine], charge[mine]};
    __syncthreads();
    for (int j = 0; j < min(128, n - first); j++)
      if (first + j != i) {
        float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
        sum += tile[j].w / sqrtf(dx * dx + dy * dy + dz * dz);
      }
    __syncthreads();
  }
  if (i < n)
    potential[i] = sum;
}

void coulomb(int n, const float *x, const float *y, const float *z, const float *charge,
             float *potential) {
  coulomb_kernel<<<(n + 127) / 128, 128>>>(n, x, y, z, charge, potential);
}
