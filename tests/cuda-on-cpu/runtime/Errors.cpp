// The last-error state.

#include "Errors.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

static cudaError_t LastError = cudaSuccess;

cudaError_t coc::fail(cudaError_t Error) {
  LastError = Error;
  return Error;
}

void coc::die(const char *Why) {
  std::fprintf(stderr, "cuda-on-cpu: %s\n", Why);
  std::abort();
}

cudaError_t cudaPeekAtLastError() { return LastError; }

cudaError_t cudaGetLastError() { return std::exchange(LastError, cudaSuccess); }

const char *cudaGetErrorString(cudaError_t Error) {
  switch (Error) {
  case cudaSuccess:
    return "no error";
  case cudaErrorInvalidValue:
    return "invalid argument";
  default:
    return "CUDA error";
  }
}

const char *cudaGetErrorName(cudaError_t Error) {
  return Error == cudaSuccess ? "cudaSuccess" : "cudaError";
}
