// Why: these iterations are independent, but OpenMP would reject some headers and miscount others.
#include <stdio.h>

#define VERBOSE 0
enum { N = 300 };
static int a[N];

void moving_bounds(int n, int m) {
  for (int i = 0; i < n; i++) { // loop: parallel induction(n,-1)
    a[i] += 1;
    n--;
  }
  for (int i = 0; i < m - i; i++) // loop: parallel
    a[i] += 2;
}

void converted_bounds(int n, long wide) {
  for (unsigned char i = 0; i < n; i++) // loop: parallel
    a[i] += 3;
  for (unsigned i = 0; i < wide; i++) // loop: parallel
    a[i] += 4;
}

void wrapping_counters(void) {
  for (unsigned char i = 250; i != 4; i++) // loop: parallel
    a[i] += 5;
  for (unsigned char i = 0; i < 230; i += 100) // loop: parallel
    a[i] += 6;
}

void spellings(void) {
  int i;
  for ((i) = 0; (i) < 9; (i)++) // loop: parallel
    a[i] += 7;
  for (i = 0; i < 9; i++) { // loop: parallel
    if (VERBOSE)
      break;
    a[i] += 8;
  }
  for (__int128 k = 0; k < 9; k += (__int128)1 << 70)
    a[0] += 9;
}

// If the counter came round, the loop would never end.
void strides(int *p, int n, unsigned step, unsigned long size, unsigned long wide) {
  for (int i = 1; i < n; i += step) // loop: parallel
    p[i] += 10;
  for (unsigned long i = 0; i < size; i += wide) // loop: parallel
    p[i] += 11;
  for (unsigned long i = 0; i < size; i += wide) // loop: serial output(p)
    p[(unsigned char)i] += 12;
  for (unsigned long i = 0; i < size; i += wide) // loop: serial flow(p)
    p[i + 1] += p[i];
  for (int i = 0; i < n; i++) // loop: serial output(p)
    p[i * step] += 13;
}

int main(void) {
  moving_bounds(20, 30);
  converted_bounds(-2, 6 - (1L << 32));
  wrapping_counters();
  spellings();
  strides(a, 40, 3, 200, 1);
  unsigned digest = 0;
  for (int i = 0; i < N; i++) // loop: serial flow(digest,1)
    digest = digest * 31 + a[i];
  printf("%u\n", digest);
}
