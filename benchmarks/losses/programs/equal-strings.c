// The common subsequence of equal lines, where the recursion walks one diagonal of its table.
#include <stdio.h>
#include <string.h>

int common(const char *a, const char *b, int m, int n) {
  if (m == 0 || n == 0)
    return 0;
  if (a[m - 1] == b[n - 1])
    return 1 + common(a, b, m - 1, n - 1);
  const int left = common(a, b, m - 1, n), up = common(a, b, m, n - 1);
  return left > up ? left : up;
}

int main(void) {
  char old[80], now[80];
  long kept = 0;
  for (int i = 0; i < 80; i++)
    old[i] = 'a' + i * i % 23;
  for (int line = 0; line < 6000; line++) {
    const int length = 30 + line % 50;
    old[line % 80] = 'a' + line % 26;
    memcpy(now, old, length);
    kept += common(old, now, length, length);
  }
  printf("%ld\n", kept);
}
