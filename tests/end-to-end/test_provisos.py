"""Verdicts of the form "parallel if": what they ask for, and when none is given."""

import json

import pytest

ROWS = "for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) "
EACH = "for (int i = 0; i < n; i++) "
HEAD = """struct grid { int n, *k; double *u, *v; };
void g(void);
static void row(struct grid *own, double *to, int i, int n) {
  for (int j = 0; j < n; j++) to[i * own->n + j] *= 2;
}
"""
PARAMETERS = "int m, int n, int ld, double *a, double *b, int *k, double **r, struct grid *s"


def outer_loop(project, body):
    project.add("a.c", f"{HEAD}void f({PARAMETERS}) {{\n{body}\n}}\n")
    loops = json.loads(project.hone("analyze", "--format", "json").stdout)["loops"]
    return next(each for each in loops if each["function"] == "f")


@pytest.mark.parametrize(
    "body, provisos",
    [
        (EACH + "a[i] = b[i + 1];", ["apart a b"]),
        (EACH + "s->u[i] = s->v[i + 1];", ["apart s->u s->v"]),
        ("for (int i = 0; i < s->n; i++) k[i] = 0;", ["apart k s"]),
        (ROWS + "a[i * ld + j] *= 2;", ["holds ld >= n"]),
        (ROWS + "a[i * ld + j] = b[j];", ["apart a b", "holds ld >= n"]),
        ("for (int j = m; j < n - m; j++) for (int i = m; i < n - m; i++) a[j * n + i] *= 2;",
         ["holds m >= 0"]),
        (ROWS + "r[i][j] *= 2;", ["rows r[]"]),
        (EACH + "a[k[i]] *= 2;", ["differ k"]),
        (EACH + "s[i].u[0] = s[i].v[0];", ["apart s[].u s[].v", "rows s[].u"]),
        (EACH + "{ if (m > 1) r[i] = 0; else a[k[i] / 2] += 1; }", ["holds m >= 2"]),
        ("double *p = s->u; s->u = s->v; " + EACH + "p[i] = b[i + 1];", ["apart p b"]),
        ("for (int i = 0; i < m; i++) row(s, a, i, n);", ["holds s->n >= n"]),
    ],
)
def test_a_serial_loop_names_what_would_make_it_parallel(project, body, provisos):
    loop = outer_loop(project, body)
    assert not loop["parallel"] and loop["directive"] is None
    assert [" ".join(each.values()) for each in loop["parallel_if"]] == provisos
    assert loop["conditional_directive"] == "#pragma omp parallel for"


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(EACH + "a[i + 1] = a[i] + b[i];", id="recurrence"),
        pytest.param(EACH + "s->u[i] = s->u[i + 1];", id="one-member-twice"),
        pytest.param(EACH + "{ a[i] = b[i]; g(); }", id="unknown-call"),
        pytest.param(ROWS + "a[i * n + j] = a[i * n + j + n];", id="next-row"),
        pytest.param(ROWS + "r[i][j] = r[i + 1][j];", id="next-pointer"),
        pytest.param(ROWS + "r[i][j] = r[ld][j];", id="pivot-row"),
        pytest.param(EACH + "a[k[i]] = a[k[i] + 1];", id="beside-the-subscript"),
        pytest.param(EACH + "a[k[i / 2]] *= 2;", id="subscript-used-twice"),
        pytest.param(EACH + "{ int x = s->k[i]; s->k[i] = 0; a[i + x - s->k[i]] = i; }",
                     id="subscript-overwritten"),
        pytest.param(EACH + "{ a[i * ld + k[i]] = 0; a[i * ld] = 1; }", id="leaves-its-row"),
        pytest.param("n -= 2; " + ROWS + "a[i * ld + j] *= 2;", id="size-has-changed"),
        pytest.param("int w = n; { int n = 1; for (int i = 0; i < m; i++)"
                     " for (int j = 0; j < w; j++) a[i * ld + j] *= n; }", id="size-is-hidden"),
        pytest.param(ROWS + "{ int w = m | ld; a[i * w + j] *= 2; }", id="size-is-inside"),
        pytest.param(EACH + "r[m][i] = r[ld][i + 1];", id="no-names-for-rows"),
        pytest.param(EACH + "*s->u++ = b[i];", id="moving-member"),
    ],
)
def test_no_test_in_front_of_the_loop_would_do(project, body):
    loop = outer_loop(project, body)
    assert not loop["parallel"] and loop["parallel_if"] == []


def test_a_parallel_loop_needs_nothing(project):
    loop = outer_loop(project, ROWS + "a[i * n + j] *= 2;")
    assert loop["parallel"] and loop["parallel_if"] == []
