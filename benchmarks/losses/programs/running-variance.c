// An inline helper with out-parameters, called once for each sample.
#include <stdio.h>

static inline void observe(double x, double *count, double *mean, double *spread) {
  *count += 1;
  *spread += (x - *mean) * (x - *mean) * (*count - 1) / *count;
  *mean += (x - *mean) / *count;
}

int main(void) {
  double count = 0, mean = 0, spread = 0;
  unsigned state = 7;
  for (int i = 0; i < 150000; i++) {
    state = state * 1103515245 + 12345;
    observe(state >> 20, &count, &mean, &spread);
    observe(state >> 8 & 4095, &count, &mean, &spread);
  }
  printf("%a %a\n", mean, spread / count);
}
