/* Strips that are one cache line wide, so that each line that is read is used up at once. */
enum { WIDE = 8 };

void transpose(int rows, int columns, const double *restrict from, double *restrict to, int pitch) {
  long left = 0;
  for (; left + WIDE <= columns; left += WIDE)
    for (long i = 0; i < rows; i++)
      for (long j = left; j < left + WIDE; j++)
        to[j * pitch + i] = from[i * pitch + j];
  for (; left < columns; left++)
    for (long i = 0; i < rows; i++)
      to[left * pitch + i] = from[i * pitch + left];
}
