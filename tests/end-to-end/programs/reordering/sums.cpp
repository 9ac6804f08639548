// Why: one text with lanes serves all instantiations, and compiles in other configurations.
// Flags: -ffp-contract=off
// Rebuild: -DOTHER
// Expect: moved_filter=fast moved_solve=fast timed=original bounded=original
#include "../harness.h"
#include <cstddef>

#ifdef OTHER
#define START const int started = i
#define STOP y[i] += started
#define END i
#else
#define START
#define STOP
#define END n
#endif

template <class T> void moved_filter(std::size_t n, int taps, const T *w, const T *in, T *out) {
  for (std::size_t i = 0; i != n; ++i) {
    out[i] = T();
    for (auto k = 0; k < taps; ++k)
      out[i] += w[k] * in[i + k];
  }
}

template <class T> void moved_solve(int n, const T *lower, T *x) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j)
      x[i] -= lower[i * n + j] * x[j];
    x[i] /= n;
  }
}

void timed(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    START;
    for (int j = 0; j < n; j++)
      y[i] += x[i + j];
    STOP;
  }
}

void bounded(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < END; j++)
      y[i] += x[i + j];
}

int main() {
  float in[80], out[70];
  for (int i = 0; i < 80; i++)
    in[i] = 1.0f / (i + 1);
  moved_filter<float>(70, 9, in, in, out);
  moved_solve<float>(8, in, out);
  for (float each : out)
    printf("%a\n", each);
  RUN(moved_filter<double>(70, 9, A, B, C));
  RUN(moved_solve<double>(21, A, B));
  RUN(timed(40, A, B));
  RUN(bounded(40, A, B));
}
