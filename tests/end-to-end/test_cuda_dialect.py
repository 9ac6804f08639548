"""What nvcc and GCC accept and Clang does not, and what a kernel may hold."""

import json

import pytest

from project import needs_cuda, paths_taken

SUM = """__global__ void sum(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; j++) y[i] += TERM;
}
"""
PLAIN = SUM.replace("TERM", "x[i * n + j]")
RUN = "void run(float *y, const float *x, int n) { sum<<<1, 4>>>(y, x, n); }\n"
MAIN = """#include <cstdio>
int main() {
  float *p;
  cudaMallocManaged(&p, 32 * sizeof *p);
  for (int i = 0; i < 32; i++) p[i] = i;
  run(p, p + 4, 4);
  run(p + 4, p + 4, 1);
  cudaDeviceSynchronize();
  for (int i = 0; i < 32; i++) printf("%g\\n", p[i]);
}
"""


def rewrites_and_runs(project, name="sum"):
    expected = project.trace("k.cu").stdout
    project.hone("rewrite", "-i")
    ran = project.trace("k.cu")
    assert (ran.stdout, paths_taken(ran)[name]) == (expected, ["fast", "original"])
    project.run("nvcc", "-c", "k.cu", "-o", project.outside / "k.o")


@needs_cuda
@pytest.mark.parametrize("term, verdict", [
    ("x[j] + __ldcs(x + i)", "rewritten"),
    ("(__stcs(const_cast<float *>(x) + i, 1), 2)", "rewritten"),
    ("__ldlu((const float4 *)x + j).y", "rewritten"),
    ("x[j] + tex1Dfetch<float>(n, j)", "rewritten"),
    ("(atomicAdd_block(const_cast<float *>(x), 1), 2)", "rewritten"),
    ("atomicExch_block(const_cast<float *>(x), 1)", "declined:synchronisation"),
    ("__ldcv(x + j)", "declined:synchronisation"),
    ("__ldcg(x + j)", "declined:synchronisation"),
    ("surf1Dread<float>(n, j) + x[j]", "declined:opaque-call"),
])
def test_hints_textures_and_scopes(project, term, verdict):
    project.add("k.cu", "#include <cuda_fp16.h>\n" + SUM.replace("TERM", term) + RUN,
                "-fmad=false")
    assert project.check("--all", status=verdict == "rewritten") == {"sum": verdict}
    project.hone("rewrite", "-i", "--all")
    project.run("nvcc", "-c", "k.cu", "-o", project.outside / "k.o")


@needs_cuda
def test_a_projects_own_cuda_h(project):
    project.write("inc/cuda.h", "#define STEP 1\n")
    project.add("k.cu", '#include "cuda.h"\n' + SUM.replace("TERM", "x[STEP + j]") + RUN, "-Iinc")
    assert project.check(status=1) == {"sum": "rewritten"}


@pytest.mark.parametrize("register, verdict",
                         [("laneid", "rewritten"), ("clock", "declined:opaque-call")])
def test_a_single_percent_in_assembly(project, register, verdict):
    move = f'asm("mov.u32 %0, %{register};" : "=r"(r))'
    read = f"__device__ int at() {{ int r; {move}; return r; }}\n"
    project.add("k.cu", read + SUM.replace("TERM", "x[j] + at()") + RUN)
    assert project.check(status=verdict == "rewritten") == {"sum": verdict}


ROWS = """void zero(void *p, int rows, int columns) {
  double (*a)[columns] = (double (*)[columns])p;
  for (int i = 0; i < rows; i++) a[i][0] = 0;
}
"""


def test_an_error_costs_only_its_function(project):
    many = "".join(ROWS.replace("zero", f"zero{each}") for each in range(7))
    project.add("k.cu", many + PLAIN + RUN + "__device__ float odd() { return absent; }\n"
                + PLAIN.replace("sum", "calls").replace("x[i", "odd() + x[i"))
    found = project.check(status=1)
    assert (found["sum"], found["calls"]) == ("rewritten", "declined:opaque-call")
    assert found["odd"] == found["zero0"] == found["zero6"] == "declined:rejected-code"


def test_an_error_outside_any_function_costs_the_unit(project):
    project.add("k.cu", ROWS + "int late = absent;\n" + PLAIN + RUN)
    assert project.check(status=2) == {}


def test_variable_length_rows_in_cxx(project):
    project.add("a.cpp", ROWS + "void add(int n, float *y, const float *x) {\n"
                "  for (int j = 0; j < n; j++) *y += x[j];\n}\n")
    assert project.check(status=1) == {"zero": "declined:rejected-code", "add": "rewritten"}


def test_a_routine_without_a_level(project):
    project.add("a.c", """#pragma acc routine
static double half(double x) { return x / 2; }
void f(int n, double *y, const double *a) {
#pragma acc parallel loop copy(y[0:n]) copyin(a[0:n*n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += half(a[i * n + j]);
}
""", "-fopenacc", "-ffp-contract=off")
    done = project.hone("check", "--format", "json", "--only", "scalars", status=1)
    assert [each["status"] for each in json.loads(done.stdout)["candidates"]] == ["rewritten"]


@needs_cuda
def test_macros_that_a_kernel_defines(project):
    body = SUM.replace("TERM;", "x(i, j);\n#undef x").replace(
        "{\n", "{\n#define x(i, j) x[(i) * n + (j)]\n")
    project.add("k.cu", body + RUN + MAIN)
    rewrites_and_runs(project)
    project.write("k.cu", SUM.replace("TERM;", "x[j];\n#define n m") + RUN)
    assert project.check("k.cu") == {"sum": "declined:macro-definition"}
    project.write("k.cu", "const int K = 2;\n" + SUM.replace("TERM;", "x[K];\n#define K 0") + RUN)
    assert project.check("k.cu") == {"sum": "declined:macro-definition"}


@needs_cuda
def test_a_function_as_an_argument(project):
    project.add("k.cu", """__device__ inline float twice(float a) { return a + a; }
__device__ inline float apply(float a, float (*f)(float)) { return f(a); }
""" + SUM.replace("TERM", "apply(x[i * n + j], twice)") + RUN + MAIN, "-fmad=false")
    rewrites_and_runs(project)
    project.hone("revert")
    project.replace("k.cu", "return f(a);", "if (a > 9) f = 0; return f(a);")
    assert project.check() == {"sum": "declined:opaque-call"}


@needs_cuda
def test_a_launch_above_the_definition(project):
    project.write("k.h", "__global__ void sum(float *y, const float *x, int n);\n")
    source = '#include "k.h" // The kernels.\n' + RUN + PLAIN + MAIN
    project.add("k.cu", source)
    rewrites_and_runs(project)
    project.hone("revert")
    assert project.read("k.cu") == source


@needs_cuda
def test_views_as_parameters_of_a_template(project):
    project.add("k.cu", """template <class T> struct view { T *data; int n; };
template <class T> __global__ void sum(view<T> y, view<const T> x) {
  for (int j = 0; j < x.n; j++) y.data[threadIdx.x] += x.data[threadIdx.x * x.n + j];
}
void run(float *y, const float *x, int n) {
  sum<<<1, 4>>>(view<float>{y, 4}, view<const float>{x, n});
}
""" + MAIN)
    rewrites_and_runs(project)


@needs_cuda
def test_a_bounds_test_in_a_flag(project):
    project.add("k.cu", PLAIN.replace("  for", "  bool inside = i < n;\n  if (inside)\n  for")
                + RUN.replace("1, 4", "1, 64") + MAIN)
    rewrites_and_runs(project)


@pytest.mark.parametrize("clause", ["", "nowait"])
def test_a_directive_right_below_an_elif(project, clause):
    project.add("a.c", """#include <stdio.h>
void f(int n, double *y, const double *a) {
#ifndef STYLE
#pragma omp target parallel for
#elif STYLE == 0
#pragma omp target teams distribute parallel for CLAUSE
#endif
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += a[i * n + j];
#pragma omp taskwait
}
int main(void) {
  double p[6] = {1, 2, 3, 4, 5, 6};
  f(2, p, p + 2);
  printf("%g %g\\n", p[0], p[1]);
}
""".replace("CLAUSE", clause), "-fopenmp", "-DSTYLE=0")
    project.hone("rewrite", "-i", "--only", "scalars")
    ran = project.trace("a.c", "-fopenmp", "-DSTYLE=0")
    assert (ran.stdout, paths_taken(ran)) == ("8 13\n", {"f": ["fast"]})


def test_a_load_that_a_test_may_skip_leaves_its_loop(project):
    project.add("k.cu", """__global__ void sum(int n, const float *x, float *y) {
  int i = threadIdx.x;
  for (int j = 0; j < n; j++)
    if (j != i) y[i] += x[j] - x[i];
}
void run(int n, float *x, float *y) { sum<<<1, n>>>(n, x, y); }
""", "-arch=sm_80")
    assert project.check(status=1) == {"sum": "rewritten"}
