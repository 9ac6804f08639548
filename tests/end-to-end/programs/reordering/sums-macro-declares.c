// Why: an assignment in front of the inner loop may be a declaration in another configuration.
// Flags: -ffp-contract=off
// Rebuild: -DOTHER
// Expect: moved_indexed=original target=declined:macro-definition
// Expect: whole=declined:macro-definition added=declined:macro-definition
#include "../harness.h"

#ifdef OTHER
#define AT(a, i) a[2 * (i)]
#define NEW_SUM double sum
#define CLEAR double sum = 0
#define ZERO 0; double sum = 0
#define SUM sum
#else
#define AT(a, i) a[i]
#define NEW_SUM y[i]
#define CLEAR y[i] = 0
#define ZERO 0
#define SUM y[i]
#endif
#define START NEW_SUM

void moved_indexed(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    AT(y, i) = 0;
    for (int j = 0; j < n; j++)
      AT(y, i) += x[i + j];
  }
}

void target(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    START = 0;
    for (int j = 0; j < n; j++)
      SUM += x[i + j];
    y[i] = SUM * 2;
  }
}

void whole(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    CLEAR;
    for (int j = 0; j < n; j++)
      SUM += x[i + j];
    y[i] = SUM * 2;
  }
}

void added(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = ZERO;
    for (int j = 0; j < n; j++)
      SUM += x[i + j];
    y[i] = SUM * 2;
  }
}

int main(void) {
  RUN(moved_indexed(20, A, B));
  RUN(target(20, A, B));
  RUN(whole(20, A, B));
  RUN(added(20, A, B));
}
