// Why: each remedy, on sizes that leave whole and partial tiles, and on arrays that overlap.
// Flags: -ffp-contract=off -Wl,--no-as-needed -lm
// Expect: moved_product=both moved_panel=fast moved_factors=fast moved_hand_tiled=fast
// Expect: moved_columns=fast moved_filter=fast moved_wavefront=fast moved_steps=fast
// Expect: moved_transpose=fast moved_powers=fast moved_edges=fast moved_paths=fast
// Expect: moved_sparse=fast
#include "../harness.h"
#include <math.h>

void moved_product(int n, int m, int ld, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      c[i * ld + j] *= 0.5;
    for (int k = 0; k < n; k++) {
      const double *row = b + k * ld;
      const double part = 0.25 * a[i * ld + k];
      for (int j = 0; j < m; j++)
        c[i * ld + j] += part * row[j];
    }
  }
}

void moved_panel(int n, int m, const double *a, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i * m + k] * a[j * m + k];
      c[i * n + j] = sum;
    }
}

double moved_factors(int n, double *a) {
  int i, j = -1, k = -2;
  double w = -3;
  for (i = 0; i < n; i++) {
    for (j = 0; j < i; j++) {
      w = a[i * n + j];
      for (k = 0; k < j; k++)
        w -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = w / (a[j * n + j] + 90);
    }
    for (j = i; j < n; j++) {
      w = a[i * n + j];
      for (k = 0; k < i; k++)
        w -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = w;
    }
  }
  return w + i + 100 * j + 10000 * k;
}

void moved_hand_tiled(int n, int m, const double *a, const double *b, double *c) {
  const int tall = 8;
  for (int top = 0; top < n - 7; top += tall)
    for (int j = 0; j < m; j++) {
      double sums[tall];
      for (int i = 0; i < tall; i++)
        sums[i] = 1;
      for (int k = 0; k < m; k++)
        for (int i = 0; i < tall; i++)
          sums[i] += a[(top + i) * m + k] * b[j * m + k];
      for (int i = 0; i < tall; i++)
        c[(top + i) * m + j] = sums[i];
    }
}

void moved_columns(int n, int m, const double *a, double *mean, double *power) {
  for (int j = 0; j < m; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += a[i * m + j];
    mean[j] = sum / 3;
    double squares = 0;
    for (int i = 0; i < n; i++)
      squares += a[i * m + j] * a[i * m + j];
    power[j] = squares / 3;
  }
}

void moved_filter(int n, int half, const double *taps, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int d = -half; d <= half; d++)
      if (i + d >= 0 && i + d < n)
        y[i] += taps[d + half] * x[i + d];
  }
}

void moved_wavefront(int n, int m, double *a) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      a[i * m + j] = (a[(i - 1) * m + j + 1] + a[i * m + j - 1] + a[(i + 1) * m + j - 1]) / 3;
}

void moved_steps(int steps, int n, double (*a)[50], double (*b)[50]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = 0.3 * (a[i - 1][j] + a[i + 1][j] + a[i][j + 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = 0.3 * (b[i - 1][j] + b[i + 1][j] + b[i][j - 1]);
  }
}

void moved_transpose(int n, int m, const double *from, double *to) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      to[j * n + i] = from[i * m + j];
}

double moved_powers(int n, int m, const double *state, double *flux) {
  int i, s, at = 0;
  double near[4] = {0}, value = 0, pressure = 0;
  for (int k = 0; k < n; k++)
    for (i = 0; i < m; i++) {
      for (s = 0; s < 4; s++) {
        at = k * m + i + s;
        near[s] = state[at];
      }
      value = near[0] / 12 + near[1] / 7 + near[2] / 5 + near[3] / 11;
      pressure = pow(value, 1.4);
      flux[k * m + i] = value * near[1];
      flux[n * m + k * m + i] = value + pressure;
    }
  return near[0] + near[3] + value + pressure + at;
}

void moved_edges(int n, int m, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + (j > 0 ? j - 1 : 0)] + a[i * m + (j + 1 < m ? j + 1 : j)];
}

void moved_paths(int n, double (*path)[50]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        path[i][j] = path[i][j] < path[i][k] * path[k][j] ? path[i][j] : path[i][k] * path[k][j];
}

void moved_sparse(int n, int m, const int *start, const int *column, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int f = 0; f < m; f++) {
      double sum = 0;
      for (int e = start[i]; e < start[i + 1]; e++)
        sum += x[column[e] * m + f];
      y[i * m + f] = sum;
    }
}

int main(void) {
  static const int sizes[][2] = {{1, 1}, {2, 7}, {9, 3}, {16, 32}, {37, 43}};
  static const int start[] = {0, 3, 3, 12}, column[] = {4, 1, 9, 0, 0, 7, 2, 3, 8, 5, 6, 1};
  for (int at = 0; at < 5; at++) {
    const int n = sizes[at][0], m = sizes[at][1];
    RUN(moved_product(n, m, 48, A, B, C));
    RUN(moved_product(n, m, m - 1, A, B, C));
    RUN(moved_product(n, m, 48, A, B, B + 1));
    RUN(moved_panel(n, m, A, C));
    RUN(printf("%a ", moved_factors(n, A)));
    RUN(moved_hand_tiled(n + 7, m, A, B, C));
    RUN(moved_columns(n, m, A, B, C));
    RUN(moved_filter(n * m, n, A, B, C));
    RUN(moved_wavefront(n + 2, m + 2, A));
    RUN(moved_steps(m, n + 2, (double (*)[50])A, (double (*)[50])B));
    RUN(moved_transpose(n, m, A, B));
    RUN(printf("%a ", moved_powers(n, m, A, B)));
    RUN(moved_edges(n, m, A, B));
    RUN(moved_paths(n, (double (*)[50])A));
    RUN(moved_sparse(3, m, start, column, A, B));
  }
  return 0;
}
