// Kicks and drifts the particles for one time step.
namespace md {
void leapfrog(int n, float dt, const float *mass, const float *fx, const float *fy, const float *fz,
              float *vx, float *vy, float *vz, float *x, float *y, float *z) {
  for (int i = 0; i < n; ++i) {
    const float kick = dt / mass[i];
    vx[i] += kick * fx[i];
    vy[i] += kick * fy[i];
    vz[i] += kick * fz[i];
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
    z[i] += dt * vz[i];
  }
}
}
