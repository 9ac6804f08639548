// A filter with three taps at one call and five at the other.
#include <stdio.h>

static inline void convolve(int n, int taps, const int *weights, const int *in, int *out) {
  for (int i = 0; i < n; i++) {
    out[i] = 0;
    for (int k = 0; k < taps; k++)
      out[i] += weights[k] * in[i + k];
    out[i] >>= taps - 1;
  }
}

static const int narrow[3] = {1, 2, 1}, wide[5] = {1, 4, 6, 4, 1};
static int samples[1028], smooth[1028];

int main(void) {
  for (int i = 0; i < 1028; i++)
    samples[i] = i * 7919 % 4001;
  for (int pass = 0; pass < 200; pass++) {
    convolve(1024, 3, narrow, samples, smooth);
    convolve(1024, 5, wide, smooth, samples);
  }
  printf("%d %d\n", samples[10], samples[500]);
}
