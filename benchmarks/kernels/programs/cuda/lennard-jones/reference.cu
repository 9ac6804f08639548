// A block shares tiles of atoms, and each thread keeps its own atom in registers.
__global__ void lennard_jones_kernel(int n, float cutoff2, const float *__restrict__ x,
                                     const float *__restrict__ y, const float *__restrict__ z,
                                     float *__restrict__ fx, float *__restrict__ fy,
                                     float *__restrict__ fz) {
  __shared__ float4 tile[128];
  int i = blockIdx.x * 128 + threadIdx.x;
  float3 own = {}, sum = {};
  if (i < n)
    own = {x[i], y[i], z[i]}, sum = {fx[i], fy[i], fz[i]};
  for (int first = 0; first < n; first += 128) {
    int mine = first + threadIdx.x;
    if (mine < n)
      tile[threadIdx.x] = {x[mine], y[mine], z[mine], 0};
    __syncthreads();
    for (int j = 0; j < min(128, n - first); j++) {
      float dx = own.x - tile[j].x, dy = own.y - tile[j].y, dz = own.z - tile[j].z;
      float r2 = dx * dx + dy * dy + dz * dz;
      if (first + j != i && r2 < cutoff2) {
        float inverse2 = 1 / r2, inverse6 = inverse2 * inverse2 * inverse2;
        float force = 48 * inverse2 * inverse6 * (inverse6 - 0.5f);
        sum.x += force * dx, sum.y += force * dy, sum.z += force * dz;
      }
    }
    __syncthreads();
  }
  if (i < n)
    fx[i] = sum.x, fy[i] = sum.y, fz[i] = sum.z;
}

void lennard_jones(int n, float cutoff2, const float *x, const float *y, const float *z, float *fx,
                   float *fy, float *fz) {
  lennard_jones_kernel<<<(n + 127) / 128, 128>>>(n, cutoff2, x, y, z, fx, fy, fz);
}
