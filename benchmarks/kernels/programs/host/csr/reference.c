/* The sum and the position stay in registers. */
void csr(int rows, const int *restrict start, const int *restrict column,
         const double *restrict value, const double *restrict x, double *restrict y) {
  long k = start[0];
  for (long i = 0; i < rows; i++) {
    double sum = 0;
    for (long end = start[i + 1]; k < end; k++)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}
