// Vectorises without run-time tests.
namespace md {
void leapfrog(int n, float dt, const float *__restrict mass, const float *__restrict fx,
              const float *__restrict fy, const float *__restrict fz, float *__restrict vx,
              float *__restrict vy, float *__restrict vz, float *__restrict x, float *__restrict y,
              float *__restrict z) {
  for (int i = 0; i < n; ++i) {
    const float kick = dt / mass[i];
    x[i] += dt * (vx[i] += kick * fx[i]);
    y[i] += dt * (vy[i] += kick * fy[i]);
    z[i] += dt * (vz[i] += kick * fz[i]);
  }
}
}
