// Why: not only maths functions set errno, and the program would not see another thread's.
// Flags: -D_GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 6 };
size_t wanted[N] = {8, SIZE_MAX / 2, 8, 8, 8, 8};
static const char digits[N][24] = {"1", "99999999999999999999999", "3", "4", "5", "6"};
void *blocks[N];
long numbers[N];
double angles[N] = {0, INFINITY}, sines[N];

static void report(void) {
  printf("%d\n", errno);
  errno = 0;
}

static void *fresh(size_t size) { return calloc(size, 1); }

int main(void) {
  errno = 0;
  for (int i = 0; i < N; i++) // loop: serial output(errno)
    blocks[i] = fresh(wanted[i]);
  report();
  for (int i = 0; i < N; i++) // loop: serial output(errno)
    blocks[i] = aligned_alloc(8, wanted[i] & ~(size_t)7);
  report();
  for (int i = 0; i < N; i++) // loop: serial output(errno)
    blocks[i] = strdup(digits[i]);
  for (int i = 0; i < N; i++) // loop: serial output(errno)
    numbers[i] = atol(digits[i]);
  report();
  for (int i = 0; i < N; i++) { // loop: serial output(errno)
    long number = 0;
    sscanf(digits[i], "%ld", &number);
    numbers[i] = number;
  }
  report();
  for (int i = 0; i < N; i++) { // loop: serial output(errno)
    double sine, cosine;
    sincos(angles[i], &sine, &cosine);
    sines[i] = sine;
  }
  for (int i = 0; i < N; i++) // loop: parallel directive(yes)
    numbers[i] = strlen(digits[i]);
  printf("%ld\n", numbers[1]);
}
