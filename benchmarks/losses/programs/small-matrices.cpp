// A template's product of 2x2 and 3x3 matrices, which the compiler unrolls in its caller.
#include <array>
#include <cstdio>

template <int N> void multiply(const unsigned *a, const unsigned *b, unsigned *c) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      c[i * N + j] = 0;
      for (int k = 0; k < N; k++)
        c[i * N + j] += a[i * N + k] * b[k * N + j];
    }
}

template <int N> unsigned recurrence(std::array<unsigned, N * N> step, int exponent) {
  std::array<unsigned, N * N> power = step, next;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) {
      multiply<N>(power.data(), step.data(), next.data());
      power = next;
    }
    multiply<N>(step.data(), step.data(), next.data());
    step = next;
  }
  return power[0];
}

int main() {
  unsigned sum = 0;
  for (int n = 1; n < 4000; n++)
    sum += recurrence<2>({1, 1, 1, 0}, n) ^ recurrence<3>({1, 1, 1, 1, 0, 0, 0, 1, 0}, n);
  std::printf("%u\n", sum);
}
