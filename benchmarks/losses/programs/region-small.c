// An OpenMP region over a 4x4 system, entered at every time step.
#include <stdio.h>

void advance(int n, const double *rates, const double *now, double *next) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    next[i] = now[i];
    for (int j = 0; j < n; j++)
      next[i] += rates[i * n + j] * now[j];
  }
}

int species = 4;

int main(void) {
  double rates[16], a[4] = {1, 2, 3, 4}, b[4];
  for (int i = 0; i < 16; i++)
    rates[i] = i % 5 ? 0.001 : -0.003;
  for (int step = 0; step < 2500; step++) {
    advance(species, rates, a, b);
    advance(species, rates, b, a);
  }
  printf("%a %a\n", a[0], a[3]);
}
