static Driver csr_driver("csr", variant, 3000, 1000000, [](Arrays &arrays, int rows) -> Call {
  std::vector<int> starts = {0}, columns;
  for (int row = 0; row < rows; row++) {
    for (int left = 1 + arrays.draw() % 30, next = row; left > 0; left--)
      columns.push_back((next += 1 + arrays.draw() % 16) % rows);
    starts.push_back(columns.size());
  }
  int *start = arrays.ints(starts), *column = arrays.ints(columns);
  float *value = arrays.floats(columns.size()), *x = arrays.floats(rows), *y = arrays.floats(rows);
  return [=] { csr(rows, start, column, value, x, y); };
});
