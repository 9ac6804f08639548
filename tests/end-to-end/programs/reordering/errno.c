// Why: a pointer to a char or an int may lead to errno, which a root sets.
// Flags: -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: by_byte=declined:no-benefit by_stride=declined:no-benefit counts=fast
#include "../harness.h"
#include <errno.h>
#include <math.h>

void by_byte(int n, const unsigned char *error, double *a, double *c) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      a[i * n + j] = sqrt(a[i * n + j]) > 0;
      c[i * n + j] = error[0];
    }
}

void by_stride(int n, const int *error, int stride, double *a, double *c) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      a[i * n + j] = sqrt(a[i * n + j]) > 0;
      c[i * n + j] = error[i * stride];
    }
}

void counts(int n, const int *count, double *a, double *c) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      a[i * n + j] = sqrt(a[i * n + j]) > 0;
      c[i * n + j] = count[i];
    }
}

int main(void) {
  static const int count[41] = {3, 1, 4};
  RUN(A[20 * 41] = -1, errno = 0, by_byte(41, (unsigned char *)&errno, A, C));
  RUN(A[20 * 41] = -1, errno = 0, by_stride(41, &errno, 0, A, C));
  RUN(counts(41, count, A, C));
}
