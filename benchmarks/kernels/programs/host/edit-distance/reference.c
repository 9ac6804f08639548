static int least(int a, int b) { return a < b ? a : b; }

/* One row of the table, on the stack. */
int distance(const int *a, const int *b, int m, int n) {
  int row[n + 1];
  for (int j = 0; j <= n; j++)
    row[j] = j;
  for (int i = 0; i < m; i++) {
    int diagonal = row[0], left = row[0] = i + 1;
    for (int j = 0; j < n; j++) {
      int above = row[j + 1];
      row[j + 1] = left = least(least(diagonal + (a[i] != b[j]), above + 1), left + 1);
      diagonal = above;
    }
  }
  return row[n];
}
