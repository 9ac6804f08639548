// Adds the potential of all other charges to that at each charge.
__global__ void coulomb_kernel(int n, const float *x, const float *y, const float *z,
                               const float *charge, float *potential) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < n; j++)
      if (j != i) {
        float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        potential[i] += charge[j] / sqrtf(dx * dx + dy * dy + dz * dz);
      }
}

void coulomb(int n, const float *x, const float *y, const float *z, const float *charge,
             float *potential) {
  coulomb_kernel<<<(n + 127) / 128, 128>>>(n, x, y, z, charge, potential);
}
