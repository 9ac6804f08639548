"""A call that cannot repay a guard does not meet one. benchmarks/losses counts what is left."""

import pytest

from project import paths_taken, sample

EACH = "for (int i = 0; i < n; i++) "


def paths_of(project, *flags, compiler="gcc"):
    project.hone("rewrite", "-i")
    project.build("a.c", "-DHONE_TRACE", *flags, compiler=compiler)
    return paths_taken(project.execute())


@pytest.mark.parametrize(
    "body, status",
    [
        ("*y += *x; *y ^= x[1]; *y += *x;", "declined:too-little-work"),
        ("for (int i = 0; i < 8; i++) *y += x[i];", "declined:too-little-work"),
        ("for (int i = 0; x[i]; i++) *y += x[i];", "declined:unbounded-access"),
        (EACH + "y[i] += x[i];", "declined:no-benefit"),
        ("for (int i = 0; i < 8000; i++) *y += x[i];", "rewritten"),
        ("while (n--) *y += *x++;", "rewritten"),
        ("for (unsigned i = n; i > 0; i -= 1) *y += x[i];", "rewritten"),
        (EACH + "for (int j = 0; j < i; j++) y[i] += x[j];", "rewritten"),
    ],
)
def test_only_a_loop_that_may_be_long_gets_a_guard(project, body, status):
    project.add("a.c", f"void f(int n, const int *x, int *y) {{ {body} }}\n")
    assert project.check(status=int(status == "rewritten")) == {"f": status}


@pytest.mark.parametrize(
    "flags, paths",
    [([], ["original", "fast"]), (["-O0"], ["original"] * 2),
     (["-O0", "-DHONE_ALWAYS"], ["fast"] * 2)],
)
def test_the_size_comes_first(project, flags, paths):
    project.add("a.c", "void f(int n, const int *x, int *y) { " + EACH + """*y += x[i]; }
int x[9000], y;
volatile int few = 3, many = 9000;
int main(void) { f(few, x, &y); f(many, x, &y); }
""")
    assert paths_of(project, *flags) == {"f": paths}


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_a_call_that_the_compiler_specialises_stays_with_it(project, compiler):
    project.add("a.c", """
static inline __attribute__((always_inline)) void f(int n, int d, const int *x, int *y) {
  """ + EACH + """*y += x[i] / d;
}
int x[9000], y;
volatile int n = 9000, d = 7;
int main(void) { f(n, 8, x, &y); f(n, d, x, &y); }
""")
    assert paths_of(project, compiler=compiler) == {"f": ["original", "fast"]}


def test_a_recursion_asks_its_guard_once(project):
    project.add("a.c", """
void f(double *to, const double *from, int n) {
  if (n == 1) {
    *to += *from;
  } else if (n > 1) {
    f(to + n / 2, from + n / 2, n - n / 2);
    f(to, from, n / 2);
  }
}
double v[20000];
int main(void) { f(v + 1, v, 10000); f(v + 10000, v, 10000); }
""")
    assert paths_of(project) == {"f": ["original", "fast"]}


def test_a_table_waits_for_its_budget(project):
    project.add("a.c", """#include <string.h>
int f(const char *a, const char *b, int m, int n) {
  if (m == 0 || n == 0) return 0;
  if (a[m - 1] == b[n - 1]) return 1 + f(a, b, m - 1, n - 1);
  int x = f(a, b, m - 1, n), y = f(a, b, m, n - 1);
  return x > y ? x : y;
}
int main(void) {
  char a[200], b[200];
  memset(a, 'a', 200), memset(b, 'b', 200);
  return f(a, b, 2, 2) != 0 || f(a, a, 200, 200) != 200 || f(a, b, 200, 200) != 0;
}
""")
    assert paths_of(project) == {"f": ["original", "original", "fast"]}


def test_few_items_get_no_table_for_their_large_capacity(project):
    project.add("a.c", """
int f(int room, const int *size, int n) {
  if (n == 0) return 0;
  if (size[n - 1] > room) return f(room, size, n - 1);
  int x = 1 + f(room - size[n - 1], size, n - 1), y = f(room, size, n - 1);
  return x > y ? x : y;
}
int main(void) {
  int size[60];
  for (int i = 0; i < 60; i++) size[i] = 3;
  return f(1000000, size, 14) != 14 || f(2000000000, size, 16) != 16 || f(90, size, 60) != 30;
}
""")
    assert paths_of(project) == {"f": ["original", "original", "fast"]}


def test_a_function_is_part_of_one_rewrite(project):
    project.add("a.c", sample("edits/mutual.c") + "void more(int *v) { row(v, 0, 0, 5); }\n")
    project.hone("rewrite", "-i", "--all")
    found = project.check("--only=recursion", "--all")
    assert sorted(found.values()) == ["current", "declined:already-rewritten"]
    assert project.trace("a.c").stdout == "30\n"


@pytest.mark.parametrize(
    "body, calls",
    [
        ("for (int i = 0; i < n; i += m) *y += x[i];", "f(big, big / 4, x, y); f(big, one, x, y);"),
        (EACH + "for (int j = 0; j < m; j++) y[i] += x[j];",
         "f(big, one, x, y); f(one, big, x, y);"),
    ],
    ids=["step", "short-rows"],
)
def test_a_large_bound_may_mean_little_work(project, body, calls):
    project.add("a.c", f"""void f(int n, int m, const int *x, int *y) {{ {body} }}
int x[30000], y[30000];
volatile int big = 30000, one = 1;
int main(void) {{ {calls} }}
""")
    assert paths_of(project) == {"f": ["original", "fast"]}


def test_a_thin_table_is_not_tried(project):
    project.add("a.c", """
long f(int n, int k) { return k == 0 || k == n ? 1 : f(n - 1, k - 1) + f(n - 1, k); }
int main(void) { return f(40, 2) != 780 || f(2000, 3) != 1331334000; }
""")
    assert paths_of(project) == {"f": ["original", "fast"]}


@pytest.mark.parametrize(
    "text",
    [
        "long f(int n) { return n == 0 ? 0 : f(n - 1) + 1 + f(n - 1); }",
        "long f(long n) { return n == 0 ? 0 : n + f(n - 1); }",
        "static void f(int n, int d, const int *x, int *y) { " + EACH + "*y += x[i] % d; }\n"
        "void g(int n, int *x) { f(n, 256, x, x + n); f(n, 1024, x, x + n); }",
    ],
    ids=["equal-calls", "integer-sum", "constant-divisors"],
)
def test_what_the_compiler_does_better_is_left_to_it(project, text):
    project.add("a.c", text + "\n")
    assert "[no-benefit]" in project.hone("check", "--show-declined").stdout


def test_an_invariant_call_still_leaves_its_loop(project):
    project.add("a.c", """#include <stdlib.h>
int tables;
void *__real_calloc(size_t, size_t);
void *__wrap_calloc(size_t count, size_t size) { return tables++, __real_calloc(count, size); }
static unsigned f(int n, int k) { return k == 0 || k == n ? 1 : f(n - 1, k - 1) + f(n - 1, k); }
unsigned v[1000];
int main(int count, char **words) {
  for (int i = 0; i < 1000; i++)
    v[i] = i + f(299 + count, 99 + count);
  return *(volatile int *)&tables != 1;
}
""")
    project.hone("rewrite", "-i")
    project.build("a.c", "-Wl,--wrap=calloc", compiler="clang-22")
    project.execute()


@pytest.mark.parametrize(
    "text",
    [
        "static void f(int i, int n, const double *x, double *y) "
        "{ for (; i < n; i++) *y += x[i] * x[i]; }",
        "static void f(int i, int n, const double *x, double *y) "
        "{ if (i < n) { f(i + 1, n, x, y); y[i] += x[i] * x[i]; } }",
    ],
    ids=["loop", "recursion"],
)
def test_a_constant_start_keeps_no_call_from_its_version(project, text):
    project.write("a.c", text + """
double x[9000], y[9000], *volatile p = x, *volatile q = y;
volatile int n = 9000;
int main(void) { f(0, n, p, q); }
""")
    project.hone("rewrite", "-i", "a.c", "--", "clang-22", "-O2")
    project.build("a.c", "-DHONE_TRACE", compiler="clang-22")
    assert paths_taken(project.execute()) == {"f": ["fast"]}


@pytest.mark.parametrize(
    "directive, status",
    [("parallel for", "declined:no-benefit"),
     ("target teams distribute parallel for", "rewritten")],
)
def test_reuse_within_an_iteration_pays_only_on_a_device(project, directive, status):
    project.add("a.c", f"""void f(int n, const int *x, int *y, int *z) {{
#pragma omp {directive}
  {EACH}{{ y[i] = x[i] + 1; z[i] = x[i] + y[i]; }}
}}
""", "-fopenmp")
    assert project.check("--only=scalars", status=int(status == "rewritten")) == {"f": status}


@pytest.mark.parametrize(
    "bound, status", [("q->used", "rewritten"), ("n", "declined:no-benefit")]
)
def test_a_lone_loop_pays_once_its_bound_holds_still(project, bound, status):
    project.add("a.c", f"""struct queue {{ int used, step, *at; }};
void f(struct queue *q, int n) {{
  for (int k = 1; k < {bound}; k++)
    q->at[k - 1] = q->at[k] * 3 + {"q->step" if bound == "n" else "n"};
}}
""")
    assert project.check(status=int(status == "rewritten")) == {"f": status}
