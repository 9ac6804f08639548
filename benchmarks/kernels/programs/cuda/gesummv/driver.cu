static Driver gesummv_driver("gesummv", variant, 200, 6000, [](Arrays &arrays, int n) -> Call {
  float *a = arrays.floats(n * n), *b = arrays.floats(n * n), *x = arrays.floats(n);
  float *tmp = arrays.floats(n), *y = arrays.floats(n);
  return [=] { gesummv(n, 1.5f, 1.2f, a, b, x, tmp, y); };
});
