// Why: statements move to other scopes, where their words must mean the same.
// Flags: -ffp-contract=off
// Expect: hides_type=declined:name-collision
// Expect: pastes_counter=declined:macro-definition pastes_definition=declined:macro-definition
// Expect: moved_own_type=fast moved_aligned=fast shifts=fast
#include "../harness.h"

#define JOIN(a, b) a##b
typedef double real;
typedef double wide __attribute__((aligned(16)));
long col = 3;

void hides_type(int n, double *a, double *c) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      { int real = i * n + j; a[real] += 1; }
      c[i * n + j] += (real)-1;
    }
}

void pastes_counter(int n, double *a) {
  for (long col = 0; col < n; col++)
    for (long i = 0; i < n; i++)
      a[i * n + JOIN(co, l)] += 1;
}

void pastes_definition(int n, double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      int row1 = i * n;
      a[JOIN(row, 1) + j] += i;
    }
}

void moved_own_type(int n, double *a) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) {
      __typeof__(i) sum = i;
      sum += j;
      a[i * n + j] += sum;
    }
}

void moved_aligned(int n, double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      wide half = a[i * n + j] / 2;
      a[i * n + j] += half;
    }
}

void aligned_sum(int n, const double *a, double *c) {
  for (int j = 0; j < n; j++) {
    wide sum = 0;
    for (int i = 0; i < n; i++)
      sum += a[i * n + j];
    c[j] = sum;
  }
}

void shifts(int n, const double *b, double *a) {
  for (int i = 0; i < n; i++)
    for (unsigned j = 0; j < 30; j++)
      a[i * 40 + j] = (j > 0 ? b[i * 40 + j - 1] : 0) + (j < 29 ? b[i * 40 + j + 1] : 0) +
                      (j ? 1u << (j - 1) : 0);
}

int main(void) {
  RUN(hides_type(41, A, C));
  RUN(pastes_counter(41, A));
  RUN(pastes_definition(41, A));
  RUN(moved_own_type(41, A));
  RUN(moved_aligned(41, A));
  RUN(aligned_sum(41, A, C));
  RUN(shifts(41, B, A));
}
