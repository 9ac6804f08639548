static Driver gemm_driver("gemm", variant, 60, 2000, [](Arrays &arrays, int n) -> Call {
  float *a = arrays.floats(n * n), *b = arrays.floats(n * n), *c = arrays.floats(n * n);
  return [=] { gemm(n, a, b, c); };
});
