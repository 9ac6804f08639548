static Driver heat_driver("heat", variant, 40, 350, [](Arrays &arrays, int n) -> Call {
  float *u = arrays.floats(n * n * n), *next = arrays.floats(n * n * n);
  return [=] { heat(n, 0.1f, u, next); };
});
