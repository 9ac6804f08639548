// Why: a type that the compiler's name chooses is tested, so another choice takes the original.
// Rebuild: -DWIDE
// Expect: same=fast other=original by_gnu=fast
#include "../harness.h"
#include <stdint.h>

#if defined(__clang__) || __GNUC__ >= 4
typedef int32_t count;
#else
typedef long count;
#endif
#if defined(WIDE) && __GNUC__ >= 4
typedef unsigned long size;
#else
typedef int size;
#endif

void same(count n, double *y, const double *a) {
  for (count i = 0; i < n; i++)
    *y += a[i];
}

void other(size n, double *y, const double *a) {
  for (size i = 0; i < n; i++)
    *y += a[i];
}

void by_gnu(int n, double *y, const double *a) {
  for (int i = 0; i < n; i++)
#ifdef __GNUC__
    *y += a[i];
#else
    *y += a[i + 1];
#endif
}

int main(void) { RUN(same(9, A, B), other(9, A, B), by_gnu(9, A, B)); }
