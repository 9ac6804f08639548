/* One Lax step of the linear shallow-water equations. */
void shallow_water(int n, float gravity, float depth, const float *h, const float *u,
                   const float *v, float *new_h, float *new_u, float *new_v) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      int at = i * n + j;
      new_u[at] = 0.5f * (u[at - 1] + u[at + 1]) - gravity * (h[at + 1] - h[at - 1]);
      new_v[at] = 0.5f * (v[at - n] + v[at + n]) - gravity * (h[at + n] - h[at - n]);
      new_h[at] = 0.25f * (h[at - 1] + h[at + 1] + h[at - n] + h[at + n]) -
                  depth * (u[at + 1] - u[at - 1] + v[at + n] - v[at - n]);
    }
}
