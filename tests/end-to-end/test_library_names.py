"""A function is the C library's only if a system header declares it or the compiler knows it."""

import json

import pytest

from project import verdicts

OWN = "double j0(double);\n"
LIBRARYS = "#define _XOPEN_SOURCE 700\n#include <math.h>\n" + OWN
BUILTIN = "double cos(double);\n#define j0 cos\n"


def statuses_of(project, rewrite):
    report = project.outside / "report.json"
    project.hone("rewrite", "-i", "--all", "--only", rewrite, "--report", report)
    return verdicts(json.loads(report.read_text()))


SWEEP = """
void sweep(int n, const double *scale, double *out) {
  for (int i = 0; i < n; i++) {
    double now = *scale;
    out[i] = now + j0(i);
  }
}
"""


@pytest.mark.parametrize(
    "declaration, status",
    [(OWN, "declined:opaque-call"), (LIBRARYS, "rewritten"), (BUILTIN, "rewritten")],
    ids=["own", "header", "builtin"],
)
def test_restrict(project, declaration, status):
    project.add("sweep.c", declaration + SWEEP, "-std=c11")
    assert statuses_of(project, "restrict") == {"sweep": status}


@pytest.mark.parametrize(
    "declaration, is_parallel",
    [(OWN, False), (LIBRARYS, True), (BUILTIN, True)],
    ids=["own", "header", "builtin"],
)
def test_analyze(project, declaration, is_parallel):
    loop = "double a[9];\nvoid fill(void) { for (int i = 0; i < 9; i++) a[i] = j0(i); }\n"
    project.add("fill.c", declaration + loop, "-std=c11")
    [verdict] = json.loads(project.hone("analyze", "--format", "json").stdout)["loops"]
    assert verdict["parallel"] == is_parallel


REGION = """
void fold(int n, const double *in, double *out) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      out[i] += in[k] * cos(k);
}
"""


@pytest.mark.parametrize(
    "definition, status",
    [
        ("double cos(double);\n", "rewritten"),
        (
            "double seen(void);\ndouble cos(double x) { return x + seen(); }\n",
            "declined:opaque-call",
        ),
    ],
    ids=["builtin", "own"],
)
def test_scalars_looks_at_a_definition_with_a_builtins_name(project, definition, status):
    project.add("fold.c", definition + REGION, "-fopenmp")
    assert statuses_of(project, "scalars") == {"fold": status}
