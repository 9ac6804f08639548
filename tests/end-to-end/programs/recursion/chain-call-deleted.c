// Why: GCC, if it looks into the loops, takes them to store nothing and deletes their call
// Expect: f=fast
#include <stdio.h>
void f(long n, long s, unsigned *b, long i) {
  if (i >= n)
    return;
  f(n - 1, s, b, i + 1);
  b[2 * i - s] = b[i] - b[2 * i - s];
}
int main(void) {
  unsigned b[32];
  void (*volatile call)(long, long, unsigned *, long) = f;
  for (int k = 0; k < 32; k++)
    b[k] = k * k + 1;
  call(8, 3, b + 8, 0);
  for (int k = 0; k < 16; k++)
    printf("%d ", (int)b[k]);
  printf("\n");
}
