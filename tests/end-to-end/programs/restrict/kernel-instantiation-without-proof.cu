// Why: an instantiation that restrict declines still compiles the clone, whose variable does not suit its type.
// Flags: -fmad=false
#include <cstdio>

struct Handle {
  float *value;
  __device__ void operator+=(const Handle &other) { *value += *other.value; }
};

template <class T> __global__ void sum(T *y, const T *x, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; j++)
    if (j != i)
      y[i] += x[j];
}

int main() {
  float *numbers;
  Handle *handles;
  cudaMallocManaged(&numbers, 8 * sizeof *numbers);
  cudaMallocManaged(&handles, 8 * sizeof *handles);
  for (int i = 0; i < 8; i++) {
    numbers[i] = i + 1;
    handles[i].value = numbers + i;
  }
  sum<<<1, 4>>>(numbers, numbers + 4, 4);
  sum<<<1, 4>>>(handles, handles + 4, 4);
  cudaDeviceSynchronize();
  for (int i = 0; i < 8; i++)
    printf("%a\n", numbers[i]);
}
