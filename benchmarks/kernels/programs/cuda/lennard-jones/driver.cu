static Driver lennard_jones_driver("lennard-jones", variant, 200, 30000,
                                   [](Arrays &arrays, int n) -> Call {
  float *x = arrays.floats(n, 20), *y = arrays.floats(n, 20), *z = arrays.floats(n, 20);
  float *fx = arrays.floats(n), *fy = arrays.floats(n), *fz = arrays.floats(n);
  return [=] { lennard_jones(n, 36, x, y, z, fx, fy, fz); };
});
