/* y += transpose(a) * x, for a matrix in compressed rows. */
void csr_transposed(int rows, const int *start, const int *column, const double *value,
                    const double *x, double *y) {
  for (int i = 0; i < rows; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[column[k]] += value[k] * x[i];
}
