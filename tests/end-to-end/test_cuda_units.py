"""CUDA whose kernels and launches lie in several files, or that the toolkit cannot parse."""

import pytest

from project import PROGRAMS, needs_cuda, paths_taken, sample

PROTOTYPE = "__global__ void add(const int *, int *out, int times = 2);\n"
KERNEL = """__global__ void add(const int *in, int *out, int times) {
  for (int i = 0; i < times; i++)
    out[threadIdx.x] += in[threadIdx.x];
}
"""
MAIN = """#include <cstdio>
int main() {
  int *pool;
  cudaMallocManaged(&pool, 8 * sizeof *pool);
  for (int i = 0; i < 8; i++)
    pool[i] = i;
  add<<<1, 4>>>(pool, pool + 4, 2);
  add<<<1, 4>>>(pool, pool, 1);
  cudaDeviceSynchronize();
  printf("%d %d\\n", pool[3], pool[7]);
}
"""
HEADER = '#include "add.cuh"\n'


@pytest.fixture
def split(project):
    project.write("add.cuh", PROTOTYPE)
    project.add("add.cu", HEADER + KERNEL)
    project.add("main.cu", HEADER + MAIN)
    return project


def changed(project, before):
    return {name for name, text in project.snapshot().items() if text != before.get(name)}


@needs_cuda
def test_a_launch_in_another_unit(split):
    before = split.snapshot()
    split.hone("rewrite", "-i")
    run = split.trace("main.cu", "add.cu")
    assert (run.stdout, paths_taken(run)) == ("6 13\n", {"add": ["fast", "original"]})
    split.build("main.cu", "add.cu", "-Werror=all-warnings", compiler="nvcc")
    split.write("plain.cpp", "#define __global__\n" + HEADER)
    split.run("g++", "-fsyntax-only", "plain.cpp")
    (split.root / "plain.cpp").unlink()
    split.hone("revert")
    assert split.snapshot() == before


@pytest.mark.parametrize("file", ["add.cu", "main.cu"])
def test_a_run_on_one_unit_keeps_the_others_part(split, file):
    split.hone("rewrite", "-i")
    before = split.snapshot()
    split.hone("rewrite", "-i", file)
    assert not changed(split, before)


def test_reverting_the_header_takes_the_whole_rewrite(split):
    split.write("add.cu", HEADER + KERNEL + "void own(int *p) { add<<<1, 4>>>(p, p + 4, 1); }\n")
    split.hone("rewrite", "-i")
    split.hone("revert", "add.cuh")
    assert not any("add_launch" in split.read(name) for name in ("add.cu", "add.cuh", "main.cu"))


def test_a_changed_default_reaches_the_launch(split):
    split.replace("main.cu", "pool + 4, 2", "pool + 4")
    split.hone("rewrite", "-i")
    split.replace("add.cuh", PROTOTYPE, PROTOTYPE.replace("2", "3"))
    assert split.trace("main.cu", "add.cu").stdout == "6 16\n"


def test_the_header_is_released_with_the_last_foreign_launch(split):
    split.hone("rewrite", "-i")
    split.write("main.cu", "int main() {}\n")
    split.write("add.cu", split.read("add.cu") + MAIN)
    split.hone("rewrite", "-i")
    assert split.read("add.cuh") == PROTOTYPE
    assert split.check() == {"add": "current"}


@pytest.mark.parametrize(
    "rival, verdict",
    [
        (KERNEL.replace("+=", "-="), "declined:units-disagree"),
        ("int add_launch;\n", "declined:name-collision"),
    ],
    ids=["second-definition", "name-taken"],
)
def test_a_launcher_that_some_unit_could_not_have(split, rival, verdict):
    split.add("rival.cu", HEADER + rival)
    assert split.check() == {"add": verdict}


def test_a_source_that_is_compiled_alone_and_included(project):
    project.add("add.cu", "static " + KERNEL)
    project.add("main.cu", '#include "add.cu"\n' + MAIN)
    project.hone("rewrite", "-i")
    assert project.read("main.cu").count("add_launch") == 2
    assert project.check() == {"add": "current"}


def test_dropped_apis_cost_only_their_kernels(project):
    project.add("old.cu", KERNEL + """texture<int, 1> table;
__global__ void looks_up(const int *in, int *out) { out[threadIdx.x] += tex1Dfetch(table, *in); }
int run(int *a, int *b) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  cudaBindTexture(0, table, a, 16);
  add<<<1, 4>>>(a, b, device.clockRate);
  looks_up<<<1, 4>>>(a, b);
  return cudaThreadSynchronize();
}
""")
    assert project.check(status=1) == {"add": "rewritten", "looks_up": "declined:opaque-call"}


def test_a_dropped_name_may_be_the_programs_own(project):
    project.add("a.cu", sample("rows.cu") + "int texture, cudaThreadSynchronize;\n")
    assert project.check(status=1) == {"row_sums": "rewritten"}


@needs_cuda
def test_the_rewrite_is_the_same_without_a_toolkit(project):
    for path in sorted((PROGRAMS / "restrict").glob("*.cu"))[::3]:
        project.add(path.name, path.read_bytes(), f"-I{path.parent}")
    assert "--cuda-path" not in project.hone("flags", "--extra-arg=-nocudainc").stdout
    with_toolkit = project.hone("rewrite").stdout
    assert "__restrict__" in with_toolkit
    assert project.hone("rewrite", "--extra-arg=-nocudainc").stdout == with_toolkit


@needs_cuda
def test_chevrons_with_blanks_come_back_as_they_were(project):
    main = MAIN.replace("<<<1, 4>>>(pool, pool + 4", " << <1, 16 >> 2 >> > (pool, pool + 4")
    source = KERNEL + main.replace("<<<1, 4>>>", "< < <1, 4>>>")
    project.add("a.cu", source)
    project.hone("rewrite", "-i")
    project.build("a.cu", compiler="nvcc")
    run = project.trace("a.cu")
    assert (run.stdout, paths_taken(run)) == ("6 13\n", {"add": ["fast", "original"]})
    assert project.check() == {"add": "current"}
    project.hone("revert")
    assert project.read("a.cu") == source
