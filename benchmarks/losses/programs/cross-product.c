// A function without a loop that cannot be inlined, as if it came from a library.
#include <stdio.h>

__attribute__((noinline)) void add_torque(const float *arm, const float *force, float *torque) {
  torque[0] += arm[1] * force[2] - arm[2] * force[1];
  torque[1] += arm[2] * force[0] - arm[0] * force[2];
  torque[2] += arm[0] * force[1] - arm[1] * force[0];
}

static float arms[600], forces[600];

int main(void) {
  float torque[3] = {0};
  for (int i = 0; i < 600; i++)
    arms[i] = i % 17 * 0.25f, forces[i] = i % 11 - 5.0f;
  for (int step = 0; step < 500; step++)
    for (int i = 0; i < 200; i++)
      add_torque(arms + 3 * i, forces + 3 * ((i + step) % 200), torque);
  printf("%a %a %a\n", torque[0], torque[1], torque[2]);
}
