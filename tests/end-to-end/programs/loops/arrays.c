// Why: dependences with their distances, and clauses on arrays.
#include <stdio.h>

enum { N = 12 };
static long a[2 * N], m[N][N], flat[N * N + 1], row[N];

static void show(const long *values, int n) {
  for (int i = 0; i < n; i++)
    printf("%ld%c", values[i], i + 1 < n ? ' ' : '\n');
}

static void dependences(void) {
  for (int i = 0; i < 2 * N; i++) // loop: parallel
    a[i] = i * 5 % 13;
  for (int i = 2; i < N; i++) // loop: serial flow(a,2)
    a[i] += a[i - 2];
  for (int i = 0; i < N; i++) // loop: serial anti(a,3)
    a[i] = a[i + 3] + 1;
  for (int i = N; i > 0; i--) // loop: serial flow(a,1)
    a[i] += a[i + 1];
  for (int i = 0; i < N; i++) // loop: parallel
    a[2 * i] += a[2 * i + 1];
  for (int i = 0; i < N; i++) // loop: parallel
    a[i] += a[i + N];
  for (int i = 0; i < N; i++) // loop: serial output(row)
    row[a[i] % N] = i;
  show(row, N);
  for (int i = 0; i < N; i++)   // loop: parallel
    for (int j = 0; j < N; j++) // loop: parallel
      m[i][j] = a[i] - a[j] + j;
  for (int i = 1; i < N; i++)   // loop: serial flow(m,1)
    for (int j = 0; j < N; j++) // loop: parallel
      m[i][j] += m[i - 1][j];
}

void number(long *cells, int rows, int cols) {
  for (int i = 0; i < rows; i++)   // loop: parallel
    for (int j = 0; j < cols; j++) // loop: parallel
      cells[i * cols + j] = i - j;
  for (int i = 0; i < rows; i++)    // loop: serial flow(cells)
    for (int j = 0; j <= cols; j++) // loop: parallel
      cells[i * cols + j] = 2 * cells[i * cols + j] + i;
}

static void clauses(void) {
  long work[N], taps[3] = {7, 0, 0}, stale[N] = {0}, bins[4] = {0};
  for (int i = 0; i < N; i++) { // loop: parallel private(work)
    for (int j = 0; j < N; j++)
      work[j] = m[i][j] * 2;
    for (int j = 0; j < N; j++)
      m[i][j] += work[N - 1 - j];
  }
  for (int i = 0; i < N; i++) { // loop: parallel firstprivate(taps)
    taps[1] = a[i];
    taps[2] = i;
    for (int j = 0; j < 3; j++)
      m[i][j] += taps[j];
  }
  for (int i = 0; i < N; i++)   // loop: parallel lastprivate(row)
    for (int j = 0; j < N; j++) // loop: parallel
      row[j] = m[i][j];
  for (int i = 0; i < N; i++) { // loop: serial flow(stale)
    stale[i] = a[i];
    for (int j = 0; j < N; j++)
      m[i][j] += stale[j];
  }
  for (int i = 0; i < N; i++) // loop: parallel reduction(+:bins)
    bins[a[i] & 3] += i;
  show(bins, 4);
  show(row, N);
}

int main(void) {
  dependences();
  number(flat, N, N);
  clauses();
  show(flat, N * N + 1);
  for (int i = 0; i < N; i++)
    show(m[i], N);
}
