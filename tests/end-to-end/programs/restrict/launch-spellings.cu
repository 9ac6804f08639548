// Why: launches in a macro's body or argument, and through the API.
// Expect: in_body=fast,original in_argument=fast by_api=fast,original
// Expect: scoped=fast quoted=declined:no-launch shadowed=declined:no-launch
#include <initializer_list>
#include <stdio.h>

#define ADD out[threadIdx.x] += in[threadIdx.x]
__global__ void in_body(const int *in, int *out) { ADD; }
__global__ void in_argument(const int *in, int *out) { ADD; }
__global__ void by_api(const int *in, int *out, int by) { out[threadIdx.x] += in[threadIdx.x] * by; }
__global__ void quoted(const int *in, int *out) { ADD; }
__global__ void shadowed(const int *in, int *out) { ADD; }
namespace library {
__global__ void scoped(const int *in, int *out) { ADD; }
}

#define RUN(from, to) \
  in_body<<<1, \
            4>>>(from, to)
#define WAIT(...) do { __VA_ARGS__; cudaDeviceSynchronize(); } while (0)
#define SAY(...) do { __VA_ARGS__; puts(#__VA_ARGS__); } while (0)
#define EITHER shadowed<<<1, 4>>>(pool, pool + 8)

int main() {
  int *pool, by = 3;
  cudaMallocManaged(&pool, 16 * sizeof *pool);
  for (int i = 0; i < 16; i++)
    pool[i] = i;
  RUN(pool, pool + 8);
  RUN(pool, pool);
  WAIT(in_argument<<<1, 4>>>(pool, pool + 8));
  SAY(quoted<<<1, 4>>>(pool, pool + 8));
  EITHER;
  {
    auto shadowed = quoted;
    EITHER;
  }
  for (int *out : {pool + 8, pool}) {
    void *arguments[] = {&pool, &out, &by};
    printf("%d\n", cudaLaunchKernel((const void *)by_api, 1, 4, arguments, 0, 0));
    cudaDeviceSynchronize();
  }
  int *out = pool + 4;
  void *arguments[] = {&pool, &out};
  cudaLaunchKernel(library::scoped, dim3(1), dim3(4), arguments);
  cudaDeviceSynchronize();
  for (int i = 0; i < 16; i++)
    printf("%d\n", pool[i]);
}
