// Fibonacci numbers up to the sixth, for which a table costs more than the calls.
#include <stdio.h>

unsigned fibonacci(int n) {
  if (n < 2)
    return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void) {
  unsigned state = 1;
  unsigned long waited = 0;
  for (int request = 0; request < 60000; request++) {
    state = state * 1664525 + 1013904223;
    const int retries = __builtin_ctz(state >> 16 | 32);
    waited += fibonacci(retries + 1);
  }
  printf("%lu\n", waited);
}
