static int least(int a, int b) { return a < b ? a : b; }

/* The Levenshtein distance between the first m symbols of a and the first n of b. */
int distance(const int *a, const int *b, int m, int n) {
  if (m == 0)
    return n;
  if (n == 0)
    return m;
  int replace = distance(a, b, m - 1, n - 1) + (a[m - 1] != b[n - 1]);
  int remove = distance(a, b, m - 1, n) + 1;
  int insert = distance(a, b, m, n - 1) + 1;
  return least(replace, least(remove, insert));
}
