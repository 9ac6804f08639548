static Driver gravity_driver("gravity", variant, 200, 30000, [](Arrays &arrays, int n) -> Call {
  float *x = arrays.floats(n), *y = arrays.floats(n), *z = arrays.floats(n);
  float *mass = arrays.floats(n), *ax = arrays.floats(n), *ay = arrays.floats(n);
  float *az = arrays.floats(n);
  return [=] { gravity(n, x, y, z, mass, ax, ay, az); };
});
