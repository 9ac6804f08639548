// Why: the macro's other definition takes the address of its argument, so the clone does an atomic on a variable.
// Flags: -fmad=false
// Rebuild: -DATOMIC
#include <cstdio>

#ifdef ATOMIC
#define ADD(to, value) atomicAdd(&to, value)
#else
#define ADD(to, value) to += value
#endif

__global__ void sum(float *y, const float *x, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; j++)
    if (j != i)
      ADD(y[i], x[j]);
}

int main() {
  float *numbers;
  cudaMallocManaged(&numbers, 8 * sizeof *numbers);
  for (int i = 0; i < 8; i++)
    numbers[i] = i + 1;
  sum<<<1, 4>>>(numbers, numbers + 4, 4);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4; i++)
    printf("%a\n", numbers[i]);
}
