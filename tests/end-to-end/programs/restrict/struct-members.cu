// Why: pointers in struct parameters are separated, also if the kernel hands the struct on.
// Expect: sums=fast,original mixed=fast hands_on=fast
// Expect: moves=declined:indirect-pointer
#include <stdio.h>

struct Job {
  const float *in;
  float *out;
  int count;
};

__global__ void sums(const Job job) {
  for (int i = 0; i < job.count; i++)
    job.out[threadIdx.x] += job.in[i] * sizeof *job.in;
}

__global__ void mixed(Job job, const float *weights, int job_in = 2) {
  for (int i = 0; i < job.count; i++)
    (job.out)[threadIdx.x] += job.in[i] * weights[job_in];
}

__device__ float first(const Job &job) { return job.in[0]; }
__global__ void hands_on(Job job) { job.out[threadIdx.x] += job.in[1] + first(job); }

__global__ void moves(Job job) {
  job.out += threadIdx.x;
  *job.out += *job.in;
}

int main() {
  float *pool;
  cudaMallocManaged(&pool, 32 * sizeof *pool);
  for (int i = 0; i < 32; i++)
    pool[i] = i;
  sums<<<1, 4>>>({pool, pool + 8, 8});
  sums<<<1, 1>>>({pool, pool + 3, 8});
  mixed<<<1, 4>>>({pool, pool + 8, 8}, pool + 16, 2);
  hands_on<<<1, 4>>>({pool, pool + 8, 8});
  moves<<<1, 4>>>({pool, pool + 8, 8});
  cudaDeviceSynchronize();
  for (int i = 0; i < 16; i++)
    printf("%a\n", pool[i]);
}
