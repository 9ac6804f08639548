/* y = a * x, for a matrix in compressed rows. */
void csr(int rows, const int *start, const int *column, const double *value, const double *x,
         double *y) {
  for (int i = 0; i < rows; i++) {
    y[i] = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += value[k] * x[column[k]];
  }
}
