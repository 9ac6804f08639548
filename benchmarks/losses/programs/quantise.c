// Every call passes the same divisor, which the compiler turns into a shift.
#include <stdio.h>

static void quantise(int n, int step, const int *samples, int *levels) {
  for (int i = 0; i < n; i++)
    levels[i] = (samples[i] + step / 2) / step;
}

static int left[2048], right[2048], levels[2][2048];

int main(void) {
  long sum = 0;
  for (int i = 0; i < 2048; i++)
    left[i] = i * 613 % 30011, right[i] = i * 389 % 20011 - 9000;
  for (int frame = 0; frame < 200; frame++) {
    left[frame] += frame;
    quantise(2048, 16, left, levels[0]);
    quantise(2048, 16, right, levels[1]);
    sum += levels[0][frame] - levels[1][frame * 3];
  }
  printf("%ld\n", sum);
}
