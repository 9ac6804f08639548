/* The row's factor and the position stay in registers. */
void csr_transposed(int rows, const int *restrict start, const int *restrict column,
                    const double *restrict value, const double *restrict x, double *restrict y) {
  long k = start[0];
  for (long i = 0; i < rows; i++) {
    double factor = x[i];
    for (long end = start[i + 1]; k < end; k++)
      y[column[k]] += value[k] * factor;
  }
}
