// Adds the Lennard-Jones force of all other atoms within the cut-off to each atom.
__global__ void lennard_jones_kernel(int n, float cutoff2, const float *x, const float *y,
                                     const float *z, float *fx, float *fy, float *fz) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < n; j++) {
      float dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
      float r2 = dx * dx + dy * dy + dz * dz;
      if (j != i && r2 < cutoff2) {
        float inverse2 = 1 / r2, inverse6 = inverse2 * inverse2 * inverse2;
        float force = 48 * inverse2 * inverse6 * (inverse6 - 0.5f);
        fx[i] += force * dx;
        fy[i] += force * dy;
        fz[i] += force * dz;
      }
    }
}

void lennard_jones(int n, float cutoff2, const float *x, const float *y, const float *z, float *fx,
                   float *fy, float *fz) {
  lennard_jones_kernel<<<(n + 127) / 128, 128>>>(n, cutoff2, x, y, z, fx, fy, fz);
}
