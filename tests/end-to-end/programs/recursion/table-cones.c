// Why: a parameter that no test limits is bounded by the pace of one that is
// Expect: spline=fast lattice=fast back=fast
#include "../harness.h"

static double spline(const double *knot, int first, int degree) {
  if (degree <= 0)
    return knot[first];
  return knot[first + degree] * spline(knot, first, degree - 1) - spline(knot, first + 1, degree - 1);
}

static double lattice(const double *pay, int left, int at) {
  if (left == 0)
    return pay[at];
  return 0.4 * lattice(pay, left - 1, at - 1) + 0.1 * lattice(pay, left - 1, at) +
         0.5 * lattice(pay, left - 1, at + 2);
}

static double back(const double *x, int time, int end, int at) {
  if (time >= end)
    return x[at];
  return back(x, time + 1, end, at) / back(x, time + 1, end, at - 3);
}

int main(void) {
  for (int n = 0; n < 8; n++)
    RUN(C[0] = spline(A, 3, n), C[1] = lattice(B, n, 9), C[2] = back(B, 2, n + 2, -n));
}
