// Why: an index that is data is bounded by its pointer's allocation. So slices of one
// allocation take the original, and an end pointer counts for the allocation before it.
// Expect: gather=fast,original,original,original
#include <stdio.h>

__global__ void gather(int n, const int *index, const int *in, int *out) {
  for (int k = 0; k < n; k++)
    out[threadIdx.x] += in[index[k]];
}

static int *allocate() {
  int *block;
  cudaMallocManaged(&block, 128 * sizeof *block);
  for (int i = 0; i < 128; i++)
    block[i] = i;
  return block;
}

int main() {
  int *index = allocate(), *first = allocate(), *second = allocate();
  gather<<<1, 1>>>(8, index, second, index + 64);
  gather<<<1, 1>>>(8, index, second, second + 64);
  gather<<<1, 1>>>(8, index, second, second + 3);
  cudaDeviceSynchronize();
  for (int k = 0; k < 8; k++)
    index[k] = -1 - k;
  gather<<<1, 1>>>(8, index, first + 128, first + 124);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", index[64], second[64], second[3], first[124]);
}
