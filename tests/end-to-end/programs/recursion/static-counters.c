// Why: static and global counters end as the original leaves them, so later calls agree too
// Expect: product=fast,original scan=both resume=original
#include "../harness.h"

#define N 7
static int left[N][N], right[N][N], result[N][N];

static void product(int a[N][N], int b[N][N]) {
  static int row, column, inner;
  if (row >= N)
    return;
  if (column < N) {
    if (inner < N) {
      result[row][column] += a[row][inner] * b[inner][column];
      inner++;
      product(a, b);
    }
    inner = 0;
    column++;
    product(a, b);
  }
  column = 0;
  row++;
  product(a, b);
}

int cursor;
static void scan(double *x, int n) {
  if (cursor >= n)
    return;
  x[cursor + 1] += x[cursor];
  cursor++;
  scan(x, n);
  cursor += 2;
}

static int at_row, at_column;
static void resume(double *x, int rows, int columns) {
  if (at_row >= rows)
    return;
  if (at_column < columns) {
    x[at_row * columns + at_column] *= at_row - at_column;
    at_column++;
  } else {
    at_column = 0;
    at_row++;
  }
  resume(x, rows, columns);
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    left[i / N][i % N] = i % 5, right[i / N][i % N] = i % 3;
  for (int turn = 0; turn < 2; turn++) {
    product(left, right);
    printf("%d %d\n", result[0][1], result[N - 1][N - 1]);
  }
  RUN(scan(A, 20));
  RUN(scan(A, 20));
  RUN(scan(A, 100));
  printf("%d\n", cursor);
  at_column = 3;
  RUN(resume(A, 5, 6));
  printf("%d %d\n", at_row, at_column);
}
