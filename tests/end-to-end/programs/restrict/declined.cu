// Why: each of these kernels has one thing that rules out a clone.
// Expect: racy=declined:data-race unused=declined:no-launch in_macro=declined:no-launch
// Expect: by_api=declined:no-launch configured=declined:kernel-attributes
// Expect: exchanges=declined:synchronisation one_pointer=declined:nothing-to-separate
// Expect: jagged=declined:indirect-pointer per_architecture=declined:conditional-code

#define ADD out[threadIdx.x] += in[threadIdx.x]
__global__ void racy(const int *in, int *out) { ADD; }
__global__ void unused(const int *in, int *out) { ADD; }
__global__ void in_macro(const int *in, int *out) { ADD; }
__global__ void by_api(const int *in, int *out) { ADD; }
__global__ void configured(const int *in, int *out) { ADD; }

__global__ void exchanges(int *a, int *b) {
  a[threadIdx.x] = b[threadIdx.x];
  __syncthreads();
  b[threadIdx.x ^ 1] = a[threadIdx.x ^ 2];
}

__global__ void one_pointer(int *out) { out[threadIdx.x]++; }

__global__ void jagged(int **rows, int *out) { out[threadIdx.x] += rows[0][threadIdx.x]; }

__global__ void per_architecture(const int *in, int *out) {
#if __CUDA_ARCH__ >= 800
  out[threadIdx.x] += in[threadIdx.x + 8];
#else
  out[threadIdx.x] += in[threadIdx.x];
#endif
}

#define LAUNCH(kernel) kernel<<<1, 8>>>(in, out)

void launch_all(const int *in, int *out, int **rows) {
  racy<<<1, dim3(8, 2)>>>(in, out);
  LAUNCH(in_macro);
  void *arguments[] = {&in, &out};
  const void *chosen = (const void *)by_api;
  cudaLaunchKernel(chosen, 1, 8, arguments, 0, 0);
  cudaFuncSetAttribute(configured, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  configured<<<1, 8, 65536>>>(in, out);
  exchanges<<<1, 8>>>(out, out + 8);
  one_pointer<<<1, 8>>>(out);
  jagged<<<1, 8>>>(rows, out);
  per_architecture<<<1, 8>>>(in, out);
}

int main() {}
