"""The device code, the budget, the report and the upkeep of rewritten regions."""

import json
import re

import pytest

from project import REPOSITORY, needs_cuda, paths_taken, sample

BLEND = (REPOSITORY / "examples/blend/blend.c").read_text()
FORCES = (REPOSITORY / "examples/forces/forces.c").read_text()
ONLY = ("--only", "scalars")


def gcc_ptx(project):
    offload = ["-foffload=nvptx-none", "-fcf-protection=none", "-fno-stack-protector"]
    offload += ["-foffload-options=nvptx-none=-misa=sm_80"]
    program = project.outside / "device"
    project.run("gcc", "-O2", "-fopenacc", *offload, "-save-temps", "a.c", "-o", program)
    return (project.outside / "device.xnvptx-none.mkoffload.s").read_text()


def clang_ptx(project):
    offload = ["--offload-arch=sm_80", "-nogpulib", "--offload-device-only", "-fno-unroll-loops"]
    return project.run("clang-22", "-O2", "-fopenmp", *offload, "-S", "a.c", "-o", "-").stdout


def inner_loops(ptx):
    """The loads and stores of each innermost loop that multiplies floating-point numbers."""
    loops = re.findall(r"^(\$\w+):((?:(?!^\$\w+:).)*?)bra(?:\.uni)?\s+\1;", ptx, re.M | re.S)
    return sorted(
        (len(re.findall(r"\bld\.", body)), len(re.findall(r"\bst\.", body)))
        for _, body in loops
        if re.search(r"\b(mul|fma)[.\w]*\.f\d", body)
    )


@pytest.mark.parametrize(
    "source, flag, ptx_of", [(BLEND, "-fopenacc", gcc_ptx), (FORCES, "-fopenmp", clang_ptx)],
    ids=["gcc", "clang"],
)
def test_the_accumulators_leave_the_inner_loop_on_the_device(project, source, flag, ptx_of):
    project.add("a.c", source, flag)
    [(loads, stores)] = inner_loops(ptx_of(project))
    assert loads > 3 and stores == 2
    project.hone("rewrite", "-i", *ONLY)
    assert inner_loops(ptx_of(project)) == [(3, 0), (loads, stores)]


@pytest.fixture
def blend(project):
    project.add("a.c", BLEND, "-fopenacc")
    return project


def candidate_of(project, *arguments, status=1):
    done = project.hone("check", *ONLY, "--format", "json", *arguments, status=status)
    [candidate] = json.loads(done.stdout)["candidates"]
    return candidate


def test_the_report_counts_what_an_iteration_saves(blend):
    assert candidate_of(blend)["benefit"] == {"loads_saved": 3, "stores_saved": 2, "registers": 6}
    assert "3 loads and 2 stores saved per iteration" in blend.hone("check", status=1).stdout


def test_a_small_budget_goes_to_what_saves_most(blend):
    saved = candidate_of(blend, "--registers", "5")["benefit"]
    assert saved == {"loads_saved": 2, "stores_saved": 2, "registers": 4}
    assert blend.check(*ONLY, "--registers=1") == {"blend": "declined:nothing-to-keep"}
    assert "whole number" in blend.hone("check", "--registers=-1", status=2).stderr


def test_a_block_remembers_its_budget(blend):
    blend.hone("rewrite", "-i", "--registers", "2")
    assert blend.check(*ONLY) == {"blend": "current"}
    assert blend.check(*ONLY, "--registers", "32", status=1) == {"blend": "stale:source-changed"}


@pytest.mark.parametrize("flags, exact", [([], False), (["-foffload=disable"], True)])
def test_offloaded_code_may_round_differently(project, flags, exact):
    project.add("a.c", BLEND, "-fopenacc", *flags)
    assert candidate_of(project)["exact"] == exact
    verdict = project.check(*ONLY, "--exact", status=int(exact))
    assert verdict == {"blend": "rewritten" if exact else "declined:inexact"}


def test_an_edit_of_the_original_is_noticed_and_followed(blend):
    blend.hone("rewrite", "-i")
    blend.replace("a.c", "0.75 * y[i];\n", "0.5 * y[i];\n")
    assert blend.check(*ONLY, status=1) == {"blend": "stale:source-changed"}
    blend.hone("rewrite", "-i")
    assert "0.75" not in blend.read("a.c")
    blend.hone("revert")
    assert blend.read("a.c") == BLEND.replace("0.75", "0.5")


def test_an_edit_elsewhere_in_the_function_is_not(blend):
    blend.hone("rewrite", "-i")
    blend.replace("a.c", "double *y) {", 'double *y) {\n  puts("start");')
    assert blend.check(*ONLY) == {"blend": "current"}


def test_a_statement_that_strays_into_the_frame_is_noticed(blend):
    blend.hone("rewrite", "-i")
    directive = "\nHONE_PRAGMA(acc parallel"
    blend.replace("a.c", directive, f'\n  puts("start");{directive}')
    assert blend.check(*ONLY, status=1) == {"blend": "stale:source-changed"}


def test_a_formatter_and_hone_come_to_rest(blend):
    for _ in range(2):
        blend.hone("rewrite", "-i")
        blend.run("clang-format-22", "-i", "--style={BasedOnStyle: Microsoft}", "a.c")
    assert blend.check(*ONLY) == {"blend": "current"}


@needs_cuda
def test_a_kernel_clone_loads_less_than_with_restrict_alone(project):
    project.add("a.cu", sample("restrict/scalars.cu"), "-fmad=false")
    loads = []
    for budget in ("0", "32"):
        project.hone("rewrite", "-i", "--all", "--registers", budget)
        project.build("a.cu", "--count")
        loads.append(sum(map(int, re.findall(r"loads=(\d+)", project.execute().stderr))))
    assert loads[1] < 0.9 * loads[0]


@needs_cuda
def test_a_kernel_clone_leaves_to_nvcc_the_loop_that_it_splits(project):
    project.add("a.cu", sample("restrict/carried.cu"), "-fmad=false")
    found = benefits(project)
    assert found["others"].get("stores_saved", 0) == 0
    assert found["nearby"]["stores_saved"] == 1
    assert found["march"]["loads_saved"] == 2
    assert found["eliminate"]["loads_saved"] == 1


def benefits(project):
    done = project.hone("check", "--all", "--format", "json", status=1)
    return {each["name"]: each.get("benefit", {}) for each in json.loads(done.stdout)["candidates"]}


@pytest.mark.parametrize(
    "flags, verdict", [([], "rewritten"), (["-mllvm", "-polly"], "declined:no-benefit")]
)
def test_a_recurrence_stays_in_memory_for_polly(project, flags, verdict):
    project.add("a.c", """void sweep(int n, double *a, double *b) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      a[i * n + j] /= a[i * n + j - 1];
      b[i * n + j] -= b[i * n + j - 1];
    }
}
""", "-fopenmp", "-foffload=disable", *flags)
    assert project.check(*ONLY, status=int(not flags)) == {"sweep": verdict}


def test_a_unit_without_openmp_keeps_the_original_of_a_shared_region(project):
    region = """static void sum(int n, const int *x, int *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += x[at(i, j)];
}
"""
    main = """#include "sum.h"
int main(void) {
  int all[32] = {[16] = 1, 2, 3, 4};
  sum(4, all, all + 16);
  return all[18] != EXPECTED;
}
"""
    project.write("sum.h", region)
    project.add("a.c", "static int at(int i, int j) { return i + j; }\n" + main, "-fopenmp",
                "-DEXPECTED=3")
    project.add("b.c", "static int at(int i, int j) { return 8 * i + j; }\n" + main,
                "-DEXPECTED=16")
    project.hone("rewrite", "-i", *ONLY)
    assert paths_taken(project.trace("a.c", "-fopenmp", "-DEXPECTED=3")) == {"sum": ["fast"]}
    assert paths_taken(project.trace("b.c", "-DEXPECTED=16")) == {}
