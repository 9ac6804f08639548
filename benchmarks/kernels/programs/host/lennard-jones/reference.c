/* A block of atoms meets one other atom at a time, in vectors. Only the block's own
   atoms need the test, which cuts the block in two. */
enum { WIDE = 64 };

static inline void meet(int from, int to, int j, const float *restrict x, const float *restrict y,
                        const float *restrict z, float *restrict fx, float *restrict fy,
                        float *restrict fz) {
  for (int i = from; i < to; i++) {
    float dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
    float inverse2 = 1 / (dx * dx + dy * dy + dz * dz);
    float inverse6 = inverse2 * inverse2 * inverse2;
    float force = 48 * inverse2 * inverse6 * (inverse6 - 0.5f);
    fx[i] += force * dx;
    fy[i] += force * dy;
    fz[i] += force * dz;
  }
}

void lennard_jones(int n, const float *x, const float *y, const float *z, float *fx, float *fy,
                   float *fz) {
#pragma omp parallel for
  for (int from = 0; from < n; from += WIDE) {
    int to = from + WIDE < n ? from + WIDE : n;
    for (int j = 0; j < n; j++)
      if (j < from || j >= to) {
        meet(from, to, j, x, y, z, fx, fy, fz);
      } else {
        meet(from, j, j, x, y, z, fx, fy, fz);
        meet(j + 1, to, j, x, y, z, fx, fy, fz);
      }
  }
}
