#include <stdio.h>

void work(int rows, int cols, const int *x, int *y) {
  int bias = 1;
  int gain = 2;
  int cap = 100;
  for (int i = 0; i < rows * cols; i++) {
    int v = x[i] * gain + bias + rows;
    if (v > cap)
      v = cap;
    *y += v;
  }
}

int main(void) {
  int x[6] = {1, 2, 3, 4, 5, 6}, y = 0;
  work(2, 3, x, &y);
  work(1, 2, x, &x[1]);
  printf("%d %d\n", y, x[1]);
}
