// Adds the softened acceleration by all other bodies to each body.
__global__ void gravity_kernel(int n, const float *x, const float *y, const float *z,
                               const float *mass, float *ax, float *ay, float *az) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int j = 0; j < n; j++) {
    if (j == i)
      continue;
    float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
    float r2 = dx * dx + dy * dy + dz * dz + 1e-6f;
    float pull = mass[j] / (r2 * sqrtf(r2));
    ax[i] += pull * dx;
    ay[i] += pull * dy;
    az[i] += pull * dz;
  }
}

void gravity(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
             float *ay, float *az) {
  gravity_kernel<<<(n + 127) / 128, 128>>>(n, x, y, z, mass, ax, ay, az);
}
