// Why: OpenMP takes only some loop headers, and counts others otherwise than C++ does.
// Flags: -fopenmp -ffp-contract=off -Wno-sign-compare
// Expect: braced=declined:unsupported-region wrapped=declined:unsupported-region
// Expect: converted=declined:unsupported-region
// Expect: wide=declined:unsupported-region whole_numbers=fast
#include "../harness.h"
#include <fenv.h>
#include <math.h>

double braced(int n, const double *x) {
  double sum = 0;
  for (int i = {0}; i < n; ++i)
    sum += exp(sin(x[i]));
  return sum;
}

double wrapped(int n, const double *x) {
  double sum = 0;
  for (int i = 0; (i) < n; (i)++)
    sum += exp(sin(x[i]));
  return sum;
}

double converted(int first, size_t n, const double *x) {
  double sum = 0;
  for (int i = first; i < n; i++)
    sum += exp(sin(x[i + 5]));
  return sum;
}

__int128 wide(int n, const double *x) {
  __int128 sum = 0;
  for (int i = 0; i < n; i++)
    sum += (__int128)i * (int)(9 * x[i]);
  return sum;
}

__attribute__((noinline)) long whole_numbers(int n, const int *x) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      sum += i & j ? x[j] % 7 : 0;
  return sum;
}

int main() {
  static const int numbers[101] = {3, 9};
  RUN(printf("%a %a %a\n", braced(41, A), wrapped(41, A), converted(-5, 41, A)));
  RUN(printf("%ld\n", (long)wide(41, A)));
  feclearexcept(FE_ALL_EXCEPT);
  printf("%ld\n", whole_numbers(101, numbers));
  printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
}
