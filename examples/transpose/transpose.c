/* A cache-oblivious transpose, which halves the longer side of its box. */
#include <stdio.h>
#include <time.h>

#define SIZE 3000
#ifndef LEAF
#define LEAF 1
#endif

void transpose(const double *from, double *to, int pitch, int rows, int columns) {
  if (rows <= LEAF && columns <= LEAF) {
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        to[j * pitch + i] = from[i * pitch + j];
  } else if (rows >= columns) {
    int half = rows / 2;
    transpose(from, to, pitch, half, columns);
    transpose(from + half * pitch, to + half, pitch, rows - half, columns);
  } else {
    int half = columns / 2;
    transpose(from, to, pitch, rows, half);
    transpose(from + half, to + half * pitch, pitch, rows, columns - half);
  }
}

static double source[SIZE * SIZE], target[SIZE * SIZE];

int main(void) {
  volatile int size = SIZE;
  for (int at = 0; at < SIZE * SIZE; at++)
    source[at] = at, target[at] = 1;
  clock_t start = clock();
  transpose(source, target, size, size, size);
  fprintf(stderr, "seconds=%.6f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
  unsigned long long hash = 0;
  for (size_t at = 0; at < sizeof target; at++)
    hash = hash * 31 + ((const unsigned char *)target)[at];
  printf("%016llx\n", hash);
}
