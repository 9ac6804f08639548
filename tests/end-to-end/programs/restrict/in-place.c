// Why: an element-wise function may be given its output as an input, and no other overlap.
// Expect: combine=fast,fast,fast,original,original shifted=fast,original
#include "../harness.h"

void combine(int n, const double *x, const double *scale, const double *y, double *w) {
  for (int i = 0; i < n; i++)
    w[i] = x[i] + *scale * y[i];
}

void shifted(int n, const double *x, double *w) {
  for (int i = 1; i < n; i++)
    w[i] = x[i - 1] * 3;
}

int main(void) {
  RUN(combine(99, A, D, B, C));
  RUN(combine(99, A, D, B, A));
  RUN(combine(99, A, D, B, B));
  RUN(combine(99, A, D, B, A + 1));
  RUN(combine(99, A, A + 7, B, A));
  RUN(shifted(99, A, B));
  RUN(shifted(99, A, A));
}
