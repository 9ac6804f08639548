static Driver line_sweep_driver("line-sweep", variant, 200, 4000, [](Arrays &arrays, int n) -> Call {
  float *below = arrays.floats(n * n, 1e-3f), *above = arrays.floats(n * n, 1e-3f);
  float *diagonal = arrays.floats(n * n), *rhs = arrays.floats(n * n);
  return [=] { line_sweep(n, below, above, diagonal, rhs); };
});
