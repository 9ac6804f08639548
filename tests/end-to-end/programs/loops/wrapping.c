// Why: unsigned and narrowing arithmetic wraps, so different counters may give one subscript.
#include <stddef.h>
#include <stdio.h>

static long a[600];

void narrowed(long *p, int n) {
  for (int i = 0; i < n; i++) // loop: serial output(p)
    p[(unsigned char)i] = i;
}

void narrow_induction(long *p, int n) {
  unsigned char k = 250;
  for (int i = 0; i < n; i++) // loop: serial
    p[k++] += i;
}

void multiplied(long *p, unsigned n) {
  for (unsigned i = 0; i < n; i++) // loop: serial
    p[i * 0x80000000u * 2u] = i;
}

void pitched(long *p, unsigned rows, unsigned pitch) {
  for (unsigned i = 0; i < rows; i++) // loop: serial
    p[i * pitch] = i;
}

void backwards(long *p, unsigned n) {
  for (unsigned i = 1; i < n; i++) // loop: serial flow(p)
    p[i] += p[i + 0xffffffffu];
}

void within_range(long *p, unsigned n, size_t size) {
  for (unsigned i = 0; i < n; i++) // loop: parallel
    p[i] += i;
  for (size_t i = 0; i < size; i++) // loop: parallel
    p[i] *= 3;
  for (int i = 0; i < 256; i++) // loop: parallel
    p[(unsigned char)i] -= i;
}

int main(void) {
  narrowed(a, 600);
  narrow_induction(a, 600);
  multiplied(a + 300, 9);
  pitched(a + 301, 9, 0);
  backwards(a, 600);
  within_range(a, 600, 600);
  for (int i = 0; i < 600; i++)
    printf("%ld\n", a[i]);
}
