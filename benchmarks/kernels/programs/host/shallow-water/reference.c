/* Vectorises without run-time tests, and loads each neighbour once. */
void shallow_water(int n, float gravity, float depth, const float *restrict h,
                   const float *restrict u, const float *restrict v, float *restrict new_h,
                   float *restrict new_u, float *restrict new_v) {
  for (long i = 1; i < n - 1; i++)
    for (long at = i * n + 1; at < i * n + n - 1; at++) {
      float west = h[at - 1], east = h[at + 1], north = h[at - n], south = h[at + n];
      float u_west = u[at - 1], u_east = u[at + 1], v_north = v[at - n], v_south = v[at + n];
      new_u[at] = 0.5f * (u_west + u_east) - gravity * (east - west);
      new_v[at] = 0.5f * (v_north + v_south) - gravity * (south - north);
      new_h[at] = 0.25f * (west + east + north + south) -
                  depth * (u_east - u_west + v_south - v_north);
    }
}
