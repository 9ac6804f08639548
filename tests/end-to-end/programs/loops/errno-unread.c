// Why: maths functions count as pure where nothing reads errno.
#include <math.h>
#include <stdio.h>

static double roots[16];

int main(void) {
  for (int i = 0; i < 16; i++) // loop: parallel
    roots[i] = sqrt(i) + log(i + 1.0);
  for (int i = 0; i < 16; i++)
    printf("%a\n", roots[i]);
}
