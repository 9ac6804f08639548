// Why: a strip's counter needs the type that stands in front of the counter's own name.
// Flags: -ffp-contract=off
// Expect: moved_marked=fast enclosed=fast commented=fast renamed=fast attributed=fast
#include "../harness.h"

#define ROW i

void moved_marked(int n, const double *x, double *y) {
  for ([[maybe_unused]] int /* row */ i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[i + j];
}

void enclosed(int n, const double *x, double *y) {
  for (int(i) = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[i + j];
}

void commented(int n, const double *x, double *y) {
  for (int i /* row */ = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[i + j];
}

// The parameter has another type than the counter that hides it.
void renamed(int n, bool i, const double *x, double *y) {
  y[n] = i;
  for (int ROW = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[i + j];
}

void attributed(int n, const double *x, double *y) {
  for (int i [[maybe_unused]] = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += x[i + j];
}

int main() {
  RUN(moved_marked(20, A, B));
  RUN(enclosed(20, A, B));
  RUN(commented(20, A, B));
  RUN(renamed(20, true, A, B));
  RUN(attributed(20, A, B));
}
