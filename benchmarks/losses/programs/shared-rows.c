// Rows that are windows on one signal, so the guard lists and sorts them in vain.
#include <stdio.h>

__attribute__((noinline)) void smooth(int rows, int width, double **frame, const double *weight) {
  for (int r = 0; r < rows; r++)
    for (int k = 0; k < width; k++)
      frame[r][0] += weight[k] * frame[r][k + 1];
}

static double signal[4096], weight[512];

int main(void) {
  double *frame[64];
  for (int i = 0; i < 4096; i++)
    signal[i] = 1.0 / (i + 1), weight[i % 512] = 0.001;
  for (int r = 0; r < 64; r++)
    frame[r] = signal + r * 37 % 64 * 16;
  for (int pass = 0; pass < 40; pass++)
    smooth(64, 100 + pass * 10, frame, weight);
  printf("%a\n", signal[16]);
}
