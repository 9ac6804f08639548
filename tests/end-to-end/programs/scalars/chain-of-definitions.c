// Why: Each definition uses the one before twice, so a walk over the last one's formula takes 2^32 steps.
// Flags: -fopenmp
#include <stdio.h>

void gather(int n, double *y, const double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned h0 = i;
    unsigned h1 = h0 ^ (h0 >> 2);
    unsigned h2 = h1 ^ (h1 >> 3);
    unsigned h3 = h2 ^ (h2 >> 4);
    unsigned h4 = h3 ^ (h3 >> 5);
    unsigned h5 = h4 ^ (h4 >> 6);
    unsigned h6 = h5 ^ (h5 >> 7);
    unsigned h7 = h6 ^ (h6 >> 1);
    unsigned h8 = h7 ^ (h7 >> 2);
    unsigned h9 = h8 ^ (h8 >> 3);
    unsigned h10 = h9 ^ (h9 >> 4);
    unsigned h11 = h10 ^ (h10 >> 5);
    unsigned h12 = h11 ^ (h11 >> 6);
    unsigned h13 = h12 ^ (h12 >> 7);
    unsigned h14 = h13 ^ (h13 >> 1);
    unsigned h15 = h14 ^ (h14 >> 2);
    unsigned h16 = h15 ^ (h15 >> 3);
    unsigned h17 = h16 ^ (h16 >> 4);
    unsigned h18 = h17 ^ (h17 >> 5);
    unsigned h19 = h18 ^ (h18 >> 6);
    unsigned h20 = h19 ^ (h19 >> 7);
    unsigned h21 = h20 ^ (h20 >> 1);
    unsigned h22 = h21 ^ (h21 >> 2);
    unsigned h23 = h22 ^ (h22 >> 3);
    unsigned h24 = h23 ^ (h23 >> 4);
    unsigned h25 = h24 ^ (h24 >> 5);
    unsigned h26 = h25 ^ (h25 >> 6);
    unsigned h27 = h26 ^ (h26 >> 7);
    unsigned h28 = h27 ^ (h27 >> 1);
    unsigned h29 = h28 ^ (h28 >> 2);
    unsigned h30 = h29 ^ (h29 >> 3);
    unsigned h31 = h30 ^ (h30 >> 4);
    unsigned h32 = h31 ^ (h31 >> 5);
    for (int j = 0; j < n; j++)
      y[i] += a[(h32 + j) % 2];
  }
}

int main(void) {
  double y[2] = {0}, a[2] = {1, 2};
  gather(2, y, a);
  printf("%a\n", y[1]);
}
