"""Launches that another unit, build or macro could give another meaning."""

import json

import pytest

from project import needs_cuda, paths_taken

MAIN = """#include <cstdio>
int main() {
  ELEMENT *p;
  cudaMallocManaged(&p, 8 * sizeof *p);
  for (int i = 0; i < 8; i++)
    p[i] = i;
  LAUNCH;
  cudaDeviceSynchronize();
  printf("%g\\n", (double)p[7]);
}
"""


def kernel(element="int", factor="1", head="__global__ void add"):
    return (
        f"{head}(const {element} *in, {element} *out) {{\n  for (int i = 0; i < 3; i++)\n"
        f"    out[threadIdx.x] += {factor} * in[threadIdx.x];\n}}\n"
    )


def main(launch="add<<<1, 4>>>(p, p + 4)", element="int"):
    return MAIN.replace("LAUNCH", launch).replace("ELEMENT", element)


def statuses(project, *arguments):
    report = project.outside / "report.json"
    project.hone("rewrite", "--all", "--report", report, *arguments)
    found = json.loads(report.read_text())["candidates"]
    return {each["status"] for each in found if each["name"] != "main"}


WIDE = "#ifdef WIDE\n" + kernel("double", "2") + "#endif\n"
DOUBLE = kernel("double", "2")
RUN = "template <class T> void run(T *p) { add<<<1, 4>>>(p, p + 4); }\n"
UNSAFE = {
    "inactive-overload": kernel() + WIDE + main(),
    "inactive-specialisation": kernel(head="template <int N> __global__ void add")
    + "#ifdef TWO\n" + kernel(factor="2", head="template <> __global__ void add<2>") + "#endif\n"
    + main("add<2><<<1, 4>>>(p, p + 4)"),
    "later-overload": kernel() + RUN + DOUBLE + main("run(p)"),
    "counted-arguments": "#define THIRD(a, b, c, ...) c\n"
    "#define RUN(...) __VA_ARGS__; p[0] = THIRD(__VA_ARGS__, 2, 1, 0)\n"
    + kernel() + main("RUN(add<<<1, 4>>>(p, p + 4))"),
    "macro-in-inactive-code": "#define RUN(p) add<<<1, 4>>>(p, p + 4)\n" + kernel()
    + "#ifdef MORE\nvoid more(int *q) { RUN(q); }\n#endif\n" + main("RUN(p)"),
    "overload-in-another-namespace": "namespace a {\n" + kernel() + "}\nnamespace b {\n" + DOUBLE
    + "}\nusing namespace a;\nusing namespace b;\n" + main(),
}
SAFE = {
    "plain-variadic-macro": "#define RUN(...) do { __VA_ARGS__; } while (0)\n"
    + kernel() + main("RUN(add<<<1, 4>>>(p, p + 4))"),
    "rival-in-the-other-branch": "#ifdef WIDE\n" + DOUBLE + "#else\n" + kernel() + main()
    + "#endif\n",
}


@pytest.mark.parametrize("name", UNSAFE)
def test_a_launch_that_could_mean_another_kernel_stays(project, name):
    project.add("a.cu", UNSAFE[name])
    assert statuses(project) == {"declined"}


@pytest.mark.parametrize("name", SAFE)
def test_a_near_miss_is_rewritten(project, name):
    project.add("a.cu", SAFE[name])
    assert statuses(project) == {"rewritten"}


def test_a_run_on_one_unit_minds_a_specialisation_in_another(project):
    project.write(
        "add.cuh",
        kernel(head="template <int N> __global__ void add")
        + "template <int N> void run(int *p) { add<N><<<1, 4>>>(p, p + 4); }\n",
    )
    project.add("a.cu", '#include "add.cuh"\n' + main("run<1>(p)"))
    assert statuses(project, "a.cu") == {"rewritten"}
    special = kernel(factor="2", head="template <> __global__ void add<2>")
    project.add("b.cu", '#include "add.cuh"\n' + special + "void other(int *p) { run<2>(p); }\n")
    assert statuses(project, "a.cu") == {"declined"}


def test_a_prototype_with_a_definition_for_each_type(project):
    project.write("add.cuh", "__global__ void add(const REAL *in, REAL *out);\n")
    for real, more in ("float", ""), ("double", "static int calls; calls++;\n"):
        body = kernel(real).replace("  for", more + "  for")
        project.add(f"{real}.cu", '#include "add.cuh"\n' + body, f"-DREAL={real}")
        project.add("main.cu", '#include "add.cuh"\n' + main(element="REAL"), f"-DREAL={real}")
    assert statuses(project) == {"declined"}


def test_namesakes_get_no_shared_launchers(project):
    project.write("add.cuh", "".join(
        f"__global__ void add(const {each} *, {each} *);\n" for each in ("int", "double")
    ))
    project.add("int.cu", '#include "add.cuh"\n' + kernel())
    project.add("double.cu", '#include "add.cuh"\n' + DOUBLE, "-fmad=false")
    more = "void more(double *p) { add<<<1, 4>>>(p, p + 4); }\n"
    project.add("main.cu", '#include "add.cuh"\n' + main() + more)
    assert statuses(project) == {"declined"}


@needs_cuda
def test_a_header_of_prototypes_that_is_included_twice(project):
    project.write("add.cuh", "__global__ void add(const int *, int *);\n")
    project.add("add.cu", '#include "add.cuh"\n' + kernel())
    project.add("main.cu", '#include "add.cuh"\n' * 2 + main())
    project.hone("rewrite", "-i")
    run = project.trace("main.cu", "add.cu")
    assert (run.stdout, paths_taken(run)) == ("16\n", {"add": ["fast"]})


@needs_cuda
def test_the_api_passes_a_struct_that_converts_from_anything(project):
    project.add("a.cu", """struct Size { int n; template <class T> Size(T value) : n(value) {} };
__global__ void add(Size size, const int *in, int *out) {
  for (int i = 0; i < size.n; i++)
    out[threadIdx.x] += in[i];
}
""" + main("Size size(2); int *q = p + 4; void *all[] = {&size, &p, &q};\n"
           "cudaLaunchKernel((void *)add, dim3(1), dim3(4), all, 0, 0)"))
    project.hone("rewrite", "-i")
    run = project.trace("a.cu")
    assert (run.stdout, paths_taken(run)) == ("8\n", {"add": ["fast"]})
