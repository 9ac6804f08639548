"""restrict uses what the call sites show."""

import pytest

from project import Project, needs_cuda, paths_taken

GATHER = """\
void gather(double *sum, const double *x, const int *pick, int n) {
  for (int i = 0; i < n; i++) {
    sum[0] += x[pick[i]];
    sum[1] -= x[pick[i]];
  }
}
"""
MAIN = """\
#include <stdio.h>
#include <stdlib.h>
static double *make(int n) { return calloc(n, sizeof(double)); }
int main(void) {
  double *x = make(8), *sum = make(2);
  int pick[4] = {1, 0, 7, 1};
  for (int i = 0; i < 8; i++)
    x[i] = i + 0.5;
  gather(sum, x, pick, 4);
  gather(sum, x, pick, 3);
  /* more */
  printf("%a %a %a\\n", sum[0], sum[1], x[0]);
  return 0;
}
"""
PROTOTYPE = "void gather(double *, const double *, const int *, int);\n"
UNBOUNDED = {"gather": "declined:unbounded-access"}


def test_an_index_from_memory_is_served_when_all_calls_are_apart(project: Project) -> None:
    project.add("a.c", "static " + GATHER + MAIN)
    before = project.trace("a.c")
    project.hone("rewrite", "-i", "--whole-program")
    after = project.trace("a.c", "-Wall", "-Wextra", "-Werror")
    assert paths_taken(after) == {"gather": ["fast", "fast"]}
    assert after.stdout == before.stdout
    assert project.check("--whole-program") == {"gather": "current"}


def test_by_default_no_proof_rests_on_callers(project: Project) -> None:
    project.add("a.c", "static " + GATHER + MAIN)
    assert project.check() == UNBOUNDED


def test_a_new_call_in_place_makes_the_clone_stale(project: Project) -> None:
    project.add("a.c", "static " + GATHER + MAIN)
    project.hone("rewrite", "-i", "--whole-program")
    project.replace("a.c", "/* more */", "gather(x, x, pick, 4);")
    assert project.check("--whole-program", status=1) == {"gather": "stale:unbounded-access"}


@pytest.mark.parametrize(
    ("top", "more"),
    [
        ("", "gather(x + 1, x, pick, 4);"),
        ("void (*hook)(double *, const double *, const int *, int) = gather;\n", ""),
        ("", "\n#ifdef IN_PLACE\ngather(x, x, pick, 4);\n#endif\n"),
        ("", "\n#ifdef IN_PLACE\nsum = x;\n#endif\ngather(sum, x, pick, 4);"),
        ("#ifndef OUT\n#define OUT sum\n#endif\n", "gather(OUT, x, pick, 4);"),
        ("#ifdef EXTRA\nvoid extra(double *x, int *p) { gather(x, x, p, 1); }\n#endif\n", ""),
        ("", "if (sizeof(long) == 4) gather(x, x, pick, 4);"),
    ],
    ids=["overlap", "published", "ifdef-call", "ifdef-pointer", "macro", "ifdef-caller", "sizeof"],
)
def test_callers_that_may_overlap_in_any_build_prove_nothing(
    project: Project, top: str, more: str
) -> None:
    project.add("a.c", "static " + GATHER + top + MAIN.replace("/* more */", more))
    assert project.check("--whole-program") == UNBOUNDED


def test_an_exported_function_needs_the_whole_program(project: Project) -> None:
    project.add("gather.c", GATHER)
    project.add("main.c", PROTOTYPE + MAIN)
    before = project.trace("gather.c", "main.c")
    assert project.check() == UNBOUNDED
    project.hone("rewrite", "-i", "--whole-program", "gather.c")
    after = project.trace("gather.c", "main.c")
    assert paths_taken(after) == {"gather": ["fast", "fast"]}
    assert after.stdout == before.stdout
    assert project.check("--whole-program") == {"gather": "current"}

    project.add("other.c", PROTOTYPE + "void other(double *x, int *p) { gather(x, x, p, 1); }\n")
    assert project.check("--whole-program", status=1)["gather"] == "stale:unbounded-access"


def test_a_unit_with_errors_could_hold_a_caller(project: Project) -> None:
    project.add("gather.c", GATHER)
    project.add("main.c", PROTOTYPE + MAIN)
    project.add("broken.c", "int x = ;\n")
    assert project.check("--whole-program", status=2) == UNBOUNDED


SMOOTH = """\
static void smooth(double *out, const double *in, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = 0.5 * in[i];
    out[i] += in[i + 1];
  }
}
void twice(double *v, double *w, int n) {
  smooth(v, v, n);
  smooth(w, w, n);
}
"""


def test_a_function_that_is_always_called_in_place_is_declined(project: Project) -> None:
    project.add("a.c", SMOOTH)
    assert project.check()["smooth"] == "declined:always-overlaps"
    assert project.check("--all", status=1)["smooth"] == "rewritten"
    project.replace("a.c", "smooth(w, w, n)", "smooth(w, v, n)")
    assert project.check(status=1)["smooth"] == "rewritten"


def test_two_halves_of_one_array_are_no_overlap(project: Project) -> None:
    project.add("a.c", SMOOTH.replace("v, v, n", "v, v + n, n").replace("w, w, n", "w, w + n, n"))
    assert project.check(status=1)["smooth"] == "rewritten"


@needs_cuda
def test_a_kernel_that_is_always_launched_in_place_is_declined(project: Project) -> None:
    project.add(
        "a.cu",
        """\
__global__ void smooth(float *out, const float *in) {
  out[threadIdx.x] = 0.5f * in[threadIdx.x];
  out[threadIdx.x] += in[threadIdx.x];
}
void run() {
  float *data, *view;
  cudaMalloc(&data, 128);
  view = data;
  smooth<<<1, 32>>>(data, view);
}
""",
        "-fmad=false",
    )
    assert project.check() == {"smooth": "declined:always-overlaps"}
    project.replace("a.cu", "view = data;", "cudaMalloc(&view, 128);")
    assert project.check(status=1) == {"smooth": "rewritten"}
