/* The length of a longest common subsequence. The same calls are made again and again. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#ifndef FIRST
#define FIRST "thequickbrownfox"
#define SECOND "jumpsoverthelazy"
#endif

int common(const char *a, const char *b, int m, int n) {
  if (m == 0 || n == 0)
    return 0;
  if (a[m - 1] == b[n - 1])
    return 1 + common(a, b, m - 1, n - 1);
  int without_a = common(a, b, m - 1, n);
  int without_b = common(a, b, m, n - 1);
  return without_a > without_b ? without_a : without_b;
}

int main(void) {
  const char *volatile first = FIRST, *volatile second = SECOND;
  volatile int length = 0;
  long calls = 0;
  clock_t start = clock();
  for (long batch = 1; clock() - start < CLOCKS_PER_SEC / 20; calls += batch, batch *= 2)
    for (long turn = 0; turn < batch; turn++)
      length = common(first, second, (int)strlen(first), (int)strlen(second));
  fprintf(stderr, "seconds=%.9f\n", (double)(clock() - start) / CLOCKS_PER_SEC / calls);
  printf("%d\n", length);
}
