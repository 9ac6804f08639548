// The sum and the row's end stay in registers. A warp for each row would reorder the sum.
__global__ void csr_kernel(int rows, const int *__restrict__ start, const int *__restrict__ column,
                           const float *__restrict__ value, const float *__restrict__ x,
                           float *__restrict__ y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = start[row], end = start[row + 1]; k < end; k++)
    sum += value[k] * x[column[k]];
  y[row] = sum;
}

void csr(int rows, const int *start, const int *column, const float *value, const float *x,
         float *y) {
  csr_kernel<<<(rows + 127) / 128, 128>>>(rows, start, column, value, x, y);
}
