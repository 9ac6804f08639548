#include <cstdio>

// hone: begin helpers
// format=1 text=982edced36
#include "hone_guard.h"
// hone: end

__global__ void row_sums(int rows, int cols, const float *matrix, float *sums) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int col = 0; col < cols; col++)
      sums[row] += 2 * matrix[row * cols + col];
}

// hone: begin restrict row_sums
// format=1 entry=row_sums_launch source=f9fdaf2917 text=37f4375c00
static __global__ void row_sums_restrict(int rows, int cols, const float *__restrict__ matrix,
                                         float *__restrict__ sums) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int col = 0; col < cols; col++)
      sums[row] += 2 * matrix[row * cols + col];
}

HONE_FLATTEN static int row_sums_guard(const hone_launch &launch, int rows, int cols,
                                       const float *matrix, float *sums) {
  if (!launch.hone_extends_only(HONE_X, HONE_X))
    return 0;
  const hone_range row =
      hone_below(hone_wrap(launch.blockIdx.x * launch.blockDim.x + launch.threadIdx.x, -32), rows);
  const hone_range col = hone_below(hone_span(0, HONE_FAR), cols);
  const hone_range matrix_bytes = HONE_BYTES(matrix, sizeof *matrix, row * cols + col);
  const hone_range sums_bytes = HONE_BYTES(sums, sizeof *sums, row);
  return hone_apart(matrix_bytes, sums_bytes);
}

namespace {
struct row_sums_launch : hone_launch {
  using hone_launch::hone_launch;
  HONE_UNUSED void operator()(int rows, int cols, const float *matrix, float *sums) const {
    if (HONE_CHOOSE("row_sums", hone_suits(row_sums_restrict, row_sums) &&
                                    row_sums_guard(*this, rows, cols, matrix, sums)))
      row_sums_restrict<<<hone_grid, hone_block, hone_shared, hone_stream>>>(rows, cols, matrix,
                                                                             sums);
    else
      row_sums<<<hone_grid, hone_block, hone_shared, hone_stream>>>(rows, cols, matrix, sums);
  }
};
} // namespace
// hone: end

int main() {
  float *data;
  cudaMallocManaged(&data, 64 * sizeof *data);
  for (int i = 0; i < 64; i++)
    data[i] = i;
  /*hone*/ row_sums_launch(2, 4)(6, 8, data, data + 48);
  cudaDeviceSynchronize();
  printf("%g %g\n", data[48], data[53]);
}
