static Driver coulomb_driver("coulomb", variant, 200, 30000, [](Arrays &arrays, int n) -> Call {
  float *x = arrays.floats(n), *y = arrays.floats(n), *z = arrays.floats(n);
  float *charge = arrays.floats(n), *potential = arrays.floats(n);
  return [=] { coulomb(n, x, y, z, charge, potential); };
});
