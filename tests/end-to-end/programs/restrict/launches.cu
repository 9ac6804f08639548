// Why: a launch keeps its stream, its shared memory and the error state, and
// evaluates each argument once.
// Expect: on_stream=fast staged=fast captured=original after_error=fast
// Expect: refused=original counted=fast in_branch=fast,fast sometimes_racy=fast,original
#include <stdio.h>

static unsigned *pool;

// Prints the last error and a digest of the pool, and fills the pool afresh.
static void show() {
  unsigned digest = 0;
  cudaDeviceSynchronize();
  for (unsigned i = 0; i < 1024; i++) {
    digest = digest * 31 + pool[i];
    pool[i] = i * i + 1;
  }
  printf("%d %08x\n", (int)cudaGetLastError(), digest);
}

#define ADD out[threadIdx.x] += in[threadIdx.x]
__global__ void on_stream(const unsigned *in, unsigned *out) { ADD; }
__global__ void captured(const unsigned *in, unsigned *out) { ADD; }
__global__ void after_error(const unsigned *in, unsigned *out) { ADD; }
__global__ void refused(const unsigned *in, unsigned *out) { ADD; }
__global__ void counted(const unsigned *in, unsigned *out) { ADD; }
__global__ void in_branch(const unsigned *in, unsigned *out) { ADD; }
__global__ void sometimes_racy(const unsigned *in, unsigned *out) { ADD; }

__global__ void staged(const unsigned *in, unsigned *out) {
  extern __shared__ unsigned stage[];
  stage[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}

static int evaluations;
template <class T> T count(T value) { return evaluations++, value; }

int main() {
  cudaMallocManaged(&pool, 1024 * sizeof *pool);
  cudaMemset(pool, 0, 1024 * sizeof *pool);
  show();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  on_stream<<<1, 8, 0, stream>>>(pool, pool + 8), show();
  staged<<<1, 8, 8 * sizeof *pool>>>(pool, pool + 8), show();

  // A launch that lost its stream would run once, and not with each replay.
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  captured<<<1, 8, 0, stream>>>(pool, pool + 8);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph, 0);
  cudaGraphLaunch(replay, stream);
  cudaGraphLaunch(replay, stream), show();

  cudaSetDevice(99);
  after_error<<<1, 8>>>(pool, pool + 8);
  printf("pending: %d\n", cudaPeekAtLastError() != cudaSuccess), show();
  refused<<<1, 2048>>>(pool, pool + 4096), show();

  counted<<<count(1), count(8), count(0), count(stream)>>>(count(pool), count(pool + 8));
  printf("%d evaluations\n", evaluations), show();

  for (int i = 0; i < 2; i++)
    if (i)
      in_branch<<<1, 8>>>(pool, pool + 8);
    else
      in_branch<<<1, 4>>>(pool, pool + 4);
  show();

  for (int height = 1; height <= 2; height++)
    sometimes_racy<<<1, dim3(8, height)>>>(pool, pool + 8), show();
}
