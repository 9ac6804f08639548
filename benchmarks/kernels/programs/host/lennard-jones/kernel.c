/* Adds the Lennard-Jones force of all other atoms to each atom. */
void lennard_jones(int n, const float *x, const float *y, const float *z, float *fx, float *fy,
                   float *fz) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j != i) {
        float dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
        float inverse2 = 1 / (dx * dx + dy * dy + dz * dz);
        float inverse6 = inverse2 * inverse2 * inverse2;
        float force = 48 * inverse2 * inverse6 * (inverse6 - 0.5f);
        fx[i] += force * dx;
        fy[i] += force * dy;
        fz[i] += force * dz;
      }
}
