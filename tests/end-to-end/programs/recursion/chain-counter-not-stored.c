// Why: a global counter whose old value the last frame copies to another counter must still be stored
// Expect: flush=fast exchange=fast
#include <stdio.h>
int saved, now = 7, lo = 1, hi = 2, sum[1];
void flush(int n) {
  if (n <= 0) { saved = now; now = 0; return; }
  flush(n - 1);
  sum[0] += n;
}
void exchange(int n) {
  if (n <= 0) { int t = lo; lo = hi; hi = t; return; }
  exchange(n - 1);
  sum[0] += n;
}
int main(void) {
  flush(9);
  exchange(9);
  printf("%d %d, %d %d\n", saved, now, lo, hi);
}
