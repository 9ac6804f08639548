// A cache-oblivious transposition of blocks with two or three rows.
#include <stdio.h>

void transpose(const int *from, int *to, int pitch, int rows, int columns) {
  if (rows <= 4 && columns <= 4) {
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        to[j * pitch + i] = from[i * pitch + j];
  } else if (rows >= columns) {
    transpose(from, to, pitch, rows / 2, columns);
    transpose(from + rows / 2 * pitch, to + rows / 2, pitch, rows - rows / 2, columns);
  } else {
    transpose(from, to, pitch, rows, columns / 2);
    transpose(from + columns / 2, to + columns / 2 * pitch, pitch, rows, columns - columns / 2);
  }
}

int main(void) {
  int block[16] = {0}, turned[16] = {0};
  unsigned sum = 0;
  for (int i = 0; i < 40000; i++) {
    block[i % 16] = i;
    transpose(block, turned, 4, 2 + i % 2, 2);
    sum += turned[i % 7];
  }
  printf("%u\n", sum);
}
