// Why: errno belongs to a thread, so the program would not see what another thread's sqrt sets.
#include <errno.h>
#include <math.h>
#include <stdio.h>

double values[16];

int main(void) {
  for (int i = 0; i < 16; i++) // loop: parallel
    values[i] = fabs(i - 1.0) - 0.5;
  errno = 0;
  for (int i = 0; i < 16; i++) // loop: serial
    values[i] = sqrt(values[i]);
  printf("%d %a\n", errno == EDOM, values[15]);
}
