// y = a * x, for a matrix in compressed rows, with a thread for each row.
__global__ void csr_kernel(int rows, const int *start, const int *column, const float *value,
                           const float *x, float *y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    y[row] = 0;
    for (int k = start[row]; k < start[row + 1]; k++)
      y[row] += value[k] * x[column[k]];
  }
}

void csr(int rows, const int *start, const int *column, const float *value, const float *x,
         float *y) {
  csr_kernel<<<(rows + 127) / 128, 128>>>(rows, start, column, value, x, y);
}
