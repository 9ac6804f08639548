"""Which kernels are worth a version, and launches that must stay right."""

import pytest

from project import needs_cuda, paths_taken

SUM = """__global__ void sum(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; j++) y[i] += x[i * n + j];
}
void run(float *y, const float *x, int n) { sum<<<1, 512>>>(y, x, n); }
"""
COPY = SUM.replace("for (int j = 0; j < n; j++) y[i] += x[i * n + j]", "y[i] = x[i]")
GATHERS = """__global__ void sum(float *y, const float *x, const float *w, const int *at) {
  int k = at[threadIdx.x];
  y[k] = x[k] + w[k];
  y[k + 1] = x[k];
}
void run(float *y, const float *x, const float *w, const int *at) { sum<<<1, 4>>>(y, x, w, at); }
"""
IN_SHARED = """__global__ void sum(float *y, const float *x, int n) {
  __shared__ float part[64];
  part[threadIdx.x] = 0;
  for (int j = 0; j < n; j++) part[threadIdx.x] += x[j * 64 + threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = part[63 - threadIdx.x];
}
void run(float *y, const float *x, int n) { sum<<<1, 64>>>(y, x, n); }
"""


@pytest.mark.parametrize("source, flag, verdict", [
    (SUM, "-arch=sm_80", "rewritten"),
    (COPY, "-arch=sm_60", "rewritten"),
    (COPY, "-arch=sm_80", "declined:no-benefit"),
    (SUM, "--restrict", "declined:no-benefit"),
    (IN_SHARED, "-arch=sm_80", "declined:no-benefit"),
    (GATHERS, "-arch=sm_80", "declined:no-benefit"),
    ("__block_size__((256, 1, 1)) " + SUM, "-arch=sm_90", "declined:unsupported-declaration"),
    (SUM + "void load(cudaFuncAttributes *a) { cudaFuncGetAttributes(a, sum); }\n", "-arch=sm_80",
     "declined:kernel-attributes"),
])
def test_verdicts(project, source, flag, verdict):
    project.add("k.cu", source, flag)
    assert project.check(status=verdict == "rewritten") == {"sum": verdict}


@needs_cuda
def test_no_helper_that_calls_cuda_is_shared_between_units(project):
    project.add("k.cu", SUM.replace("x[i * n + j]", "x[(int)x[j]]"))
    project.hone("rewrite", "-i")
    project.run("nvcc", "-c", "k.cu", "-o", project.outside / "k.o")
    shared, callers = False, set()
    exported = project.run("nm", "--extern-only", project.outside / "k.o").stdout
    for line in project.run("objdump", "-dr", project.outside / "k.o").stdout.splitlines():
        if line.endswith(">:"):
            name = line.split("<")[1][:-2]
        elif "R_X86_64" in line and "cuda" in line.split()[-1] and "hone_" in name:
            callers.add(name)
            shared |= name in exported
    assert callers and not shared


@needs_cuda
@pytest.mark.parametrize("size, path", [(512, "original"), (500, "fast")])
def test_an_array_may_go_on_in_the_next_allocation(project, size, path):
    project.add("k.cu", """#include <cstdio>
__global__ void gather(int n, const int *at, const float *x, float *y) {
  for (int k = 0; k < n; k++)
    y[threadIdx.x] += x[at[k]];
}
int main() {
  float *x, *next;
  int *at;
  cudaMallocManaged(&at, 16), cudaMallocManaged(&x, SIZE), cudaMallocManaged(&next, SIZE);
  *next = *x = 1;
  for (int k = 0; k < 4; k++)
    at[k] = SIZE == 512 ? int(next - x) : 0;
  gather<<<1, 1>>>(4, at, x, next);
  cudaDeviceSynchronize();
  printf("%g\\n", *next);
}
""".replace("SIZE", str(size)))
    expected = project.trace("k.cu").stdout
    project.hone("rewrite", "-i")
    ran = project.trace("k.cu")
    assert (ran.stdout, paths_taken(ran)) == (expected, {"gather": [path]})
