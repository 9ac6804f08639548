// A recursion over vectors of vectors, in place, on many small matrices.
#include <cstdio>
#include <vector>

using Matrix = std::vector<std::vector<int>>;

void subtract(const Matrix &a, const Matrix &b, Matrix &out, int row, int column, int size) {
  if (size == 1) {
    out[row][column] = a[row][column] - b[row][column];
    return;
  }
  const int half = size / 2;
  subtract(a, b, out, row, column, half);
  subtract(a, b, out, row, column + half, half);
  subtract(a, b, out, row + half, column, half);
  subtract(a, b, out, row + half, column + half, half);
}

int main() {
  Matrix stock(16, std::vector<int>(16, 100000)), sold(16, std::vector<int>(16, 1));
  for (int day = 0; day < 600; day++) {
    sold[day % 16][day % 13] = day % 9;
    subtract(stock, sold, stock, 0, 0, 16);
  }
  std::printf("%d %d\n", stock[3][4], stock[15][0]);
}
