// Why: a `continue` inside a switch steers later calls, but the marking pass drops the switch
// Expect: f=declined:data-steers
#include <stdio.h>
int kind[3] = {0, 1, 0};
long f(int n) {
  if (n <= 0) return 1;
  long s = 0;
  int used = 0;
  for (int k = 0; k < 3; k++) {
    switch (kind[k]) { case 0: continue; default: break; }
    used++;
    if (used == 2) break;
    s += f(n - 1 - k) + f(n - 2 - k);
  }
  return s;
}
int main(void) { printf("%ld\n", f(20)); }
