// The guard always fails: an activation applied in place to eight values.
#include <stdio.h>

__attribute__((noinline)) void activate(int n, const float *in, const float *gain, float *out) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] * *gain + 0.125f;
}

int width = 8;
static float layers[64][8];

int main(void) {
  const float gain = 0.75f;
  for (int i = 0; i < 512; i++)
    layers[i / 8][i % 8] = i % 23;
  for (int pass = 0; pass < 1000; pass++)
    for (int k = 0; k < 64; k++)
      activate(width, layers[k], &gain, layers[k]);
  printf("%a\n", layers[5][3]);
}
