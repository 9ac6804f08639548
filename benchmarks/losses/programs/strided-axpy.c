// A BLAS-like routine whose strides are 1 at one call and 2 at another.
#include <stdio.h>

static inline void axpy(int n, float alpha, const float *x, int x_step, float *y, int y_step) {
  for (int i = 0; i < n; i++)
    y[i * y_step] += alpha * x[i * x_step];
}

static float voice[2048], mono[2048], stereo[4096];

int main(void) {
  for (int i = 0; i < 2048; i++)
    voice[i] = i % 31 - 15;
  for (int block = 0; block < 600; block++) {
    voice[block] += 1;
    axpy(2048, 0.5f, voice, 1, mono, 1);
    if (block % 16 == 0)
      axpy(2048, 0.25f, mono, 1, stereo, 2);
  }
  printf("%a %a\n", mono[100], stereo[200]);
}
