"""What `loops` does, beyond the results that test_programs.py compares."""

import json
import re

import pytest

from project import COMPILERS, PROGRAMS, paths_taken, sample

FOLDER = PROGRAMS / "reordering"
FLAGS = [f"-I{FOLDER}", "-ffp-contract=off"]
PRODUCT = """#include "../harness.h"
void product(int n, const double *a, const double *b, double *c) {
  %s
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
int main(void) { RUN(product(41, A, B, C)); }
"""


def reordered(project, *options):
    done = project.hone("check", "--format", "json", *options, status=1)
    return {each["name"] for each in json.loads(done.stdout)["candidates"]
            if each["rewrite"] == "loops" and each["status"] == "rewritten"}


def output_of(project, *flags, compiler="gcc"):
    project.build("a.c", *FLAGS, *flags, "-lm", compiler=compiler)
    return project.execute().stdout


@pytest.mark.parametrize(
    "name", sorted(each.name for each in FOLDER.iterdir() if "moved_" in each.read_text())
)
def test_a_nest_that_gains_needs_no_option(project, name):
    source = sample(f"reordering/{name}")
    project.add(name, source, *FLAGS)
    assert reordered(project) >= set(re.findall(r"\bmoved_\w+", source))


def test_the_comment_says_what_was_done(project):
    project.add("a.c", sample("reordering/remedies.c"), *FLAGS)
    project.hone("rewrite", "-i", "--only", "loops")
    assert re.findall(r"/\* Reordered: (.*)\. \*/", project.read("a.c")) == [
        "i distributed; i and j in tiles of registers; b packed",
        "i and j in tiles of registers; a packed",
        "i and j in tiles of registers",
        "i and j in tiles of registers; b packed",
        "j moved innermost; the loops over i fused",
        "i in vectors, around the loops in it",
        "iterations of i side by side, each behind the last",
        "several steps of t in one pass over i",
        "i in tiles for the cache",
        "i in strips, with what cannot be vectorised apart",
        "the odd iterations of j split off",
        "the odd iterations of j split off",
        "f moved innermost",
    ]


@pytest.mark.parametrize("size", [1, 3, 100])
def test_any_size_of_tile_gives_the_same(project, size):
    project.add("a.c", sample("reordering/remedies.c"), *FLAGS)
    expected = output_of(project)
    project.hone("rewrite", "-i")
    names = set(re.findall(r"\bHONE_TILE_\w+", project.read("a.c")))
    assert len(names) >= 7
    sizes = [f"-D{name}={size}" for name in names]
    assert output_of(project, *sizes, "-DHONE_ALWAYS", "-O0", "-fsanitize=address,undefined",
                     "-fno-sanitize-recover=all") == expected


def test_without_memory_for_a_panel_the_original_runs(project):
    project.add("a.c", PRODUCT % "", *FLAGS)
    expected = output_of(project)
    project.hone("rewrite", "-i")
    project.write("none.c", """#include <errno.h>
#include <stdio.h>
void *__wrap_malloc(unsigned long bytes) { puts("asked"), errno = ENOMEM; return 0; }
__attribute__((destructor)) static void report(void) { printf("%d\\n", errno == ENOMEM); }
""")
    assert output_of(project, "none.c", "-Wl,--wrap=malloc") == f"asked\n{expected}0\n"


def test_a_shared_loop_stays_as_it_is(project):
    project.add("a.c", PRODUCT % "#pragma omp parallel for", *FLAGS, "-fopenmp")
    expected = output_of(project, "-fopenmp")
    project.hone("rewrite", "-i")
    assert re.search(r"#pragma omp parallel for\s+for \(int i = 0; i < n; i\+\+\)\s+{\s+"
                     r"/\* Reordered: j moved innermost", project.read("a.c"))
    assert output_of(project, "-fopenmp", "-DHONE_ALWAYS") == expected


@pytest.mark.parametrize("compiler", COMPILERS[".c"])
def test_a_directive_that_the_command_ignores_holds_in_other_builds(project, compiler):
    source = PRODUCT % "#pragma omp parallel for collapse(2)"
    project.add("a.c", source, *FLAGS)
    expected = output_of(project)
    project.hone("rewrite", "-i")
    for flags, path in [([], "fast"), (["-fopenmp"], "original")]:
        project.build("a.c", *FLAGS, *flags, "-DHONE_TRACE", compiler=compiler)
        run = project.execute()
        assert (run.stdout, paths_taken(run)) == (expected, {"product": [path]})
    project.hone("revert")
    assert project.read("a.c") == source


@pytest.mark.parametrize("first, second", [("restrict", "loops"), ("loops", "restrict")])
def test_two_rewrites_never_frame_one_nest(project, first, second):
    source = """#include "../harness.h"
struct system { int n; double *a, *x, *y; };
void product(struct system *s) {
  for (int i = 0; i < s->n; i++)
    for (int j = 0; j < s->n; j++)
      s->y[i] += s->a[i * s->n + j] * s->x[j];
}
int main(void) { RUN(product(&(struct system){41, A, B, C})); }
"""
    project.add("a.c", source, *FLAGS)
    expected = output_of(project)
    project.hone("rewrite", "-i", "--only", first, "--function", "product")
    assert f"begin {first} product" in project.read("a.c")
    verdict = project.check("--only", second, "--function", "product")
    assert verdict["product"] == "declined:already-rewritten"
    project.hone("rewrite", "-i")
    assert "begin restrict product" not in project.read("a.c")
    assert output_of(project) == expected


def test_sums_that_the_compiler_may_reorder_are_left_to_it(project):
    project.add("a.c", sample("reordering/sums.c"), *FLAGS, "-ffast-math")
    assert reordered(project) & {"moved_rows", "moved_product"} == {"moved_product"}


def test_a_proved_recursion_is_tiled_too(project):
    project.add("a.c", (PROGRAMS.parents[2] / "examples/product/product.c").read_text(), *FLAGS)
    project.hone("rewrite", "-i")
    assert "in tiles of registers" in project.read("a.c")


def test_new_loops_follow_the_line_ends_and_survive_formatting(project):
    project.add("a.c", sample("reordering/sums.c").replace("\n", "\r\n"), *FLAGS)
    project.hone("rewrite", "-i")
    assert not re.search(rb"[^\r]\n|\r[^\n]", project.snapshot()["a.c"])
    style = "--style={BasedOnStyle: GNU, SortIncludes: false}"
    project.run("clang-format-22", "-i", style, "a.c")
    project.hone("rewrite", "-i")
    project.run("clang-format-22", "-i", style, "a.c")
    project.hone("check")


@pytest.mark.parametrize("value, verdict", [
    ("exp(x[j])", "rewritten"), ("x[5 * j]", "declined:no-benefit"),
])
def test_strides_alone_are_no_reason_for_strips(project, value, verdict):
    project.add("a.c", f"""#include <math.h>
void flux(int n, const double *x, const double *u, double *y) {{
  for (int t = 0; t < n; t++)
    for (int j = 0; j < n; j++) {{
      double p = {value};
      y[t * n + j] = p / (u[j] + 1) + p / (u[j] + 2) + p / (u[j] + 3) + p / (u[j] + t);
    }}
}}
""", *FLAGS)
    assert project.check("--only=loops", status=int(verdict == "rewritten")) == {"flux": verdict}


@pytest.mark.parametrize("fields, verdict", [(2, "rewritten"), (12, "declined:no-benefit")])
def test_a_recurrence_with_many_stores_is_busy_enough(project, fields, verdict):
    project.add("a.c", f"""void sweep(int n, double u[][512][{fields}]) {{
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++)
      for (int m = 0; m < {fields}; m++)
        u[j][i][m] -= 0.3 * u[j][i - 1][m];
}}
""", *FLAGS)
    assert project.check("--only=loops", status=int(verdict == "rewritten")) == {"sweep": verdict}
