/* A cache-oblivious transposition. */
void transpose(int rows, int columns, const double *from, double *to, int pitch) {
  if (rows == 1 && columns == 1) {
    *to = *from;
  } else if (rows >= columns) {
    int half = rows / 2;
    transpose(half, columns, from, to, pitch);
    transpose(rows - half, columns, from + half * pitch, to + half, pitch);
  } else {
    int half = columns / 2;
    transpose(rows, half, from, to, pitch);
    transpose(rows, columns - half, from + half, to + half * pitch, pitch);
  }
}
