// Why: a compiler expands macros in a directive.
// Flags: -fopenmp
// Expect: scale=declined:name-collision
#include "../harness.h"

#define schedule 3

void scale(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] /= schedule;
}

int main(void) { RUN(scale(41, A)); }
