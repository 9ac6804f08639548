"""Kernels that are written as lambdas, as portability layers launch them."""

import re

import pytest

from project import needs_cuda, paths_taken

PROGRAM = """#include <cstdio>
template <class T> struct grid {
  int pitch;
  T *data;
  __host__ __device__ T &operator()(int i, int j) const { return data[i + j * pitch]; }
};
template <class F> __global__ void kernel(int n, F f) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < n) f(at);
}
template <int Block = 64, class F> void each(int n, F f) {
  int threads = n < Block ? 1 : Block;
  kernel<<<(n + threads - 1) / threads, threads>>>(n, f);
}
void push(int n, grid<float> &u, grid<float> &v, const grid<float> &p) {
  each(n, [=] __device__(int i) {
    u(i, 0) = p(i, 0) - p(i, 1);
    v(i, 0) = p(i, 0) + p(i, 1);
    u(i, 0) = u(i, 0) - v(i, 0);
  });
}
void sum(int n, float *y, const float *x) {
  kernel<<<1, 32>>>(n, [=] __device__(int i) {
    for (int j = 0; j < n; j++) y[i] += x[i + j * n];
  });
}
int main() {
  grid<float> all[3];
  for (grid<float> &each : all) {
    cudaMallocManaged(&each.data, 100 * sizeof(float));
    each.pitch = 9;
    for (int at = 0; at < 100; at++) each.data[at] = at * at % 7;
  }
  push(9, all[0], all[1], all[2]);
  push(9, all[0], all[1], all[0]);
  sum(9, all[0].data, all[2].data);
  sum(9, all[1].data, all[1].data);
  cudaDeviceSynchronize();
  for (int at = 0; at < 100; at++) printf("%g %g\\n", all[0].data[at], all[1].data[at]);
}
"""
FLAGS = ["-extended-lambda", "-fmad=false"]


@pytest.fixture
def layer(project):
    project.add("k.cu", PROGRAM, *FLAGS)
    return project


@needs_cuda
def test_a_lambda_gets_a_version_behind_a_guard(layer):
    expected = layer.trace("k.cu").stdout
    layer.hone("rewrite", "-i")
    ran = layer.trace("k.cu")
    assert ran.stdout == expected
    assert paths_taken(ran) == {"push": ["fast", "original"], "sum": ["fast", "original"]}
    layer.build("k.cu", "-DHONE_TRACE")
    assert "fast" not in layer.execute().stderr, "small arrays do not repay the queries"
    layer.hone("revert")
    assert layer.read("k.cu") == PROGRAM


@needs_cuda
def test_nvcc_makes_fewer_accesses_of_it(layer):
    layer.hone("rewrite", "-i")
    layer.run("nvcc", *FLAGS, "-Werror=all-warnings", "k.cu", "-o", layer.outside / "program")
    ptx = layer.run("nvcc", *FLAGS, "--restrict", "-ptx", "k.cu", "-o", "/dev/stdout").stdout
    counts = [(len(re.findall(r"\bld\.global", each)), len(re.findall(r"\bst\.global", each)))
              for each in ptx.split(".entry")[1:] if "push" in each.split("(")[0]]
    assert counts == [(5, 3), (2, 2)]


@needs_cuda
def test_an_edit_takes_effect(layer):
    edit = ("v(i, 0) = p(i, 0) + p(i, 1);", "v(i, 0) = p(i, 2) + p(i, 1);")
    layer.replace("k.cu", *edit)
    expected = layer.trace("k.cu").stdout
    layer.write("k.cu", PROGRAM)
    layer.hone("rewrite", "-i")
    layer.replace("k.cu", "    " + edit[0] + "\n", "    " + edit[1] + "\n")
    ran = layer.trace("k.cu")
    assert (ran.stdout, paths_taken(ran)["push"]) == (expected, ["original"] * 2)


@pytest.mark.parametrize("old, new, reason", [
    ("Block = 64", "Block = 1024", "kernel-attributes"),
    ("  int threads =", "  static int calls;\n  n += calls++;\n  int threads =", "static-local"),
    ("  if (at < n) f(at);", "  static int calls;\n  if (at < n + calls++) f(at);", "static-local"),
    ("template <int Block = 64, class F> void each(int n, F f) {",
     "template <class> struct state { static int calls; };\n"
     "template <int Block = 64, class F> void each(int n, F f) {\n  n += state<F>::calls++;",
     "static-local"),
    ("template <int Block = 64, class F> void each(int n, F f) {",
     "template <class F> void unread(F f) { absent = 1; }\n"
     "template <int Block = 64, class F> void each(int n, F f) {\n  unread(f);", "opaque-call"),
    ("each(n, [=]", "each((u = v, n), [=]", "opaque-call"),
    ("each(n, [=]", "each(n, [=, u = v]", "indirect-pointer"),
    ("  int pitch;", "  grid() = default;\n  __host__ __device__ grid(const grid &from)\n"
     "    : pitch(from.pitch), data(from.data + 1) {}\n  int pitch;", "indirect-pointer"),
])
def test_refusals(layer, old, new, reason):
    layer.replace("k.cu", old, new)
    if reason == "indirect-pointer":  # Else what does not involve u could be kept.
        layer.replace("k.cu", "    v(i, 0) = p(i, 0) + p(i, 1);\n", "    u(i, 1) = p(i, 0);\n")
    # Only what is wrong with the kernel itself stops the other lambda too.
    status = int("f(at)" not in new)
    assert layer.check("--only", "scalars", status=status)["push"] == "declined:" + reason


FUNCTOR = PROGRAM.replace(PROGRAM[PROGRAM.index("void sum("):PROGRAM.index("int main")], """\
template <class T> struct adder {
  int n;
  T *y;
  const T *x;
  __device__ void operator()(int i) const {
    for (int j = 0; j < n; j++) y[i] += x[i + j * n];
  }
};
void sum(int n, float *y, const float *x) {
  each(n, adder<float>{n, y, x});
}
""")


@needs_cuda
def test_a_functor_gets_a_version_that_an_edit_turns_off(project):
    project.add("k.cu", FUNCTOR, *FLAGS)
    expected = project.trace("k.cu").stdout
    project.hone("rewrite", "-i")
    ran = project.trace("k.cu")
    assert (ran.stdout, paths_taken(ran)["sum"]) == (expected, ["fast", "original"])
    project.run("nvcc", *FLAGS, "-Werror=all-warnings", "k.cu", "-o", project.outside / "program")
    rewritten = project.read("k.cu")
    for old, new in (("j++) y[i] += x[i + j * n];\n", "j++) y[i] -= x[i + j * n];\n"),
                     ("(int i) const {\n    for", "(bool i) const {\n    for")):
        project.write("k.cu", rewritten)
        project.replace("k.cu", old, new)
        assert paths_taken(project.trace("k.cu"))["sum"] == ["original"] * 2
    project.write("k.cu", rewritten)
    project.hone("revert")
    assert project.read("k.cu") == FUNCTOR


def test_a_template_may_be_given_another_functor(project):
    generic = "template <class F> void run(float *y) { each(9, F{9, y, y + 9}); }\n"
    project.add("k.cu", FUNCTOR.replace("void sum(", generic + "void sum(").replace(
        "  each(n, adder<float>{n, y, x});", "  run<adder<float>>(y);"), *FLAGS)
    assert "run" not in project.check("--only", "scalars", status=1)


@pytest.mark.parametrize("old, new, reason", [
    ("  int n;\n  T *y;", "  mutable int n;\n  T *y;", "unsupported-region"),
    ("void sum(", "template <class> struct big;\ntemplate <> struct big<adder<float>> {};\n"
     "void sum(", "unsupported-region"),
    ("  each(n, adder", "  more(n, adder", "indirect-pointer"),
    ("  each(n, adder<float>{n, y, x})", "  moving<<<1, 9>>>(adder<float>{n, y, x})",
     "indirect-pointer"),
    ("void sum(", "void first(const adder<float> &);\nvoid sum(", "unsupported-region"),
])
def test_refusals_of_functors(project, old, new, reason):
    moves = "template <class F> void more(int n, F f) {\n  f.x = f.y;\n  each(n, f);\n}\n"
    moves += "template <class F> __global__ void moving(F f) {\n  f.x = f.y;\n  f(0);\n}\n"
    project.add("k.cu", FUNCTOR.replace("void push(", moves + "void push(").replace(old, new),
                *FLAGS)
    assert project.check("--only", "scalars", status=1)["sum"] == "declined:" + reason
