// Why: an index that is data is bounded by its pointer's allocation. So slices of one
// allocation take the original, and an end pointer counts for the allocation before it.
// Expect: gather=fast,original,original,original huge=original
#include <stddef.h>
#include <stdio.h>

__global__ void gather(int n, const int *index, const int *in, int *out) {
  for (int k = 0; k < n; k++)
    out[threadIdx.x] += in[index[k]];
}

// A huge unsigned offset is a negative one.
__global__ void huge(int n, const size_t *index, const int *in, int *out) {
  for (int k = 0; k < n; k++) {
    size_t offset = index[k];
    out[threadIdx.x] += in[(ptrdiff_t)offset];
  }
}

static int *allocate(int size = 128) {
  int *block;
  cudaMallocManaged(&block, size * sizeof *block);
  for (int i = 0; i < size; i++)
    block[i] = i;
  return block;
}

int main() {
  int *index = allocate(120), *first = allocate(), *second = allocate();
  gather<<<1, 1>>>(8, index, second, index + 64);
  gather<<<1, 1>>>(8, index, second, second + 64);
  gather<<<1, 1>>>(8, index, second, second + 3);
  cudaDeviceSynchronize();
  for (int k = 0; k < 8; k++)
    index[k] = -1 - k;
  gather<<<1, 1>>>(8, index, first + 128, first + 124);
  size_t *offsets = (size_t *)allocate();
  offsets[0] = offsets[1] = (size_t)-8;
  huge<<<1, 1>>>(2, offsets, second + 11, second + 3);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", index[64], second[64], second[3], first[124]);
}
