"""What the recursion rewrite does beyond computing the same: stack, Polly, reports."""

import json
import re

import pytest

from project import COMPILERS, REPOSITORY, paths_taken, sample

STATIC_PRODUCT = """#include <stdio.h>
int A[N][N], B[N][N], C[N][N];

void MatrixMultiplication(int A[N][N], int B[N][N]) {
  static int row = 0, column = 0, index = 0;
  if (row >= N)
    return;
  if (column < N) {
    if (index < N) {
      C[row][column] += A[row][index] * B[index][column];
      index++;
      MatrixMultiplication(A, B);
    }
    index = 0;
    column++;
    MatrixMultiplication(A, B);
  }
  column = 0;
  row++;
  MatrixMultiplication(A, B);
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      A[i][j] = 2, B[i][j] = j;
  for (int turn = 0; turn < 2; turn++) {
    MatrixMultiplication(A, B);
    printf("%d\\n", C[N - 1][N - 1]);
  }
}
"""


def example(name):
    return (REPOSITORY / f"examples/{name}/{name}.c").read_text()


def only_candidate(project, *arguments, status=1):
    done = project.hone("check", "--only", "recursion", "--format", "json", *arguments,
                        status=status)
    [candidate] = json.loads(done.stdout)["candidates"]
    return candidate


def run_on_small_stack(project, status=0):
    return project.run("bash", "-c", f"ulimit -s 8192; {project.outside}/program; exit",
                       status=status)


def test_static_counters_need_no_stack_at_another_size(project):
    """The listing is that of Kobeissi and Clauss, IMPACT 2019."""
    project.add("a.c", STATIC_PRODUCT, "-DN=20")
    project.build("a.c", "-DN=20")
    expected = project.execute().stdout
    project.build("a.c", "-DN=100")
    run_on_small_stack(project, status=139)

    project.hone("rewrite", "-i")
    traced = project.trace("a.c", "-DN=20")
    assert traced.stdout == expected
    assert paths_taken(traced) == {"MatrixMultiplication": ["fast", "original"]}
    project.build("a.c", "-DN=1000", "-O3")
    assert run_on_small_stack(project).stdout == f"{2 * 999 * 1000}\n" * 2


@pytest.mark.parametrize(
    "source, flags",
    [(example("product"), ["-DSIZE=50"]), (STATIC_PRODUCT, ["-DN=55"])],
    ids=["flat", "constant-rows"],
)
def test_polly_leaves_a_products_stack_small(project, source, flags):
    project.add("a.c", source, *flags)
    project.build("a.c", *flags)
    expected = project.execute().stdout
    polly = only_candidate(project)["polly"]
    assert not polly["accepts"] and "stack" in polly["reason"]

    project.hone("rewrite", "-i")
    done = project.build("a.c", *flags, "-O3", "-mllvm", "-polly", "-ffp-contract=off",
                         "-Wframe-larger-than=100000", compiler="clang-22")
    assert "_loops'" not in done.stderr
    assert project.execute().stdout == expected


def test_the_flags_for_polly_work(project):
    project.add("a.c", example("transpose"), "-DSIZE=70")
    project.build("a.c", "-DSIZE=70")
    expected = project.execute().stdout
    polly = only_candidate(project)["polly"]
    assert polly["accepts"]

    project.hone("rewrite", "-i")
    flags = ["-DSIZE=70", *polly["flags"].split()]
    schedule = project.build("a.c", *flags, "-mllvm", "-polly-optimized-scops", compiler="clang-22")
    assert "Schedule" in schedule.stdout + schedule.stderr
    assert project.execute().stdout == expected
    project.build("a.c", *flags, *polly["parallel_flags"].split(), compiler="clang-22")
    assert project.execute().stdout == expected


def test_polly_is_kept_from_tiles_on_which_it_stalls(project):
    project.add("a.cpp", """double from[999][999], to[999][999];
void flip(int i, int j, int rows, int columns) {
  if (rows == 1 && columns == 1) {
    to[j][i] = from[i][j];
  } else if (rows >= columns) {
    flip(i, j, rows / 2, columns);
    flip(i + rows / 2, j, rows - rows / 2, columns);
  } else {
    flip(i, j, rows, columns / 2);
    flip(i, j + columns / 2, rows, columns - columns / 2);
  }
}
""")
    assert not only_candidate(project)["polly"]["accepts"]
    project.hone("rewrite", "-i")
    schedule = project.build("a.cpp", "-c", "-O3", "-mllvm", "-polly", "-mllvm",
                             "-polly-optimized-scops", compiler="clang++-22")
    assert "Schedule" not in schedule.stdout + schedule.stderr


def test_says_why_polly_refuses(project):
    project.add("a.c", """void work(int);
void countdown(int n) { if (n > 0) { countdown(n - 1); work(n); } }
""")
    polly = only_candidate(project)["polly"]
    assert not polly["accepts"] and "call" in polly["reason"]


def test_a_blocked_recursion_is_left_alone(project):
    project.add("a.c", example("transpose"), "-DLEAF=16")
    assert only_candidate(project, status=0)["reason"]["code"] == "no-benefit"
    assert only_candidate(project, "--all")["status"] == "rewritten"


def test_a_failed_allocation_takes_the_original_and_keeps_errno(project):
    project.add("a.c", """#include <errno.h>
#include <stdio.h>
void *__wrap_calloc(size_t count, size_t size) { errno = ENOMEM; return 0; }
long ways(int n, int k) { return k == 0 || k == n ? 1 : ways(n - 1, k - 1) + ways(n - 1, k); }
int main(void) { errno = 0; long count = ways(400, 2); printf("%ld %d\\n", count, errno); }
""")
    project.hone("rewrite", "-i")
    done = project.trace("a.c", "-Wl,--wrap=calloc")
    assert done.stdout == "79800 0\n"
    assert paths_taken(done)["ways"][0] == "original"


@pytest.mark.parametrize(
    "name, swept, marked",
    [
        ("sweeps.c", "distance knapsack picks coins paths catalan ahead sums narrow",
         "knapsack picks coins sums narrow"),
        ("marks.c", "", "by_room late divides shifts indirect helped converts hidden stops ends"),
    ],
)
def test_a_table_has_marks_only_where_it_may_need_them(project, name, swept, marked):
    project.add(name, sample(f"recursion/{name}"))
    project.hone("rewrite", "-i", "--only", "recursion")
    assert re.findall(r"static int (\w+)_sweep\(", project.read(name)) == swept.split()
    assert re.findall(r"static int (\w+)_table\(", project.read(name)) == marked.split()


def test_a_member_in_a_header_serves_two_units(project):
    project.write("a.h", """class Steps {
  long first = 3;

public:
  long ways(int n) const { return n < 2 ? first : ways(n - 1) + ways(n - 2); }
};
""")
    project.add("a.cpp", '#include "a.h"\nlong far() { return Steps().ways(80); }\n')
    project.add("b.cpp", """#include "a.h"
#include <cstdio>
long far();
int main() { std::printf("%ld %ld\\n", far(), Steps().ways(5)); }
""")
    project.hone("rewrite", "-i")
    project.run("clang-format-22", "-i", "a.h")
    project.hone("rewrite", "-i")
    for compiler in COMPILERS[".cpp"]:
        project.build("a.cpp", "b.cpp", "-std=c++11", compiler=compiler)
        assert project.execute().stdout == "113667187119431718 24\n"


def test_ordinary_recursion_is_not_mentioned(project):
    project.add("a.c", """struct node { struct node *next; };
int length(const struct node *n) { return n ? 1 + length(n->next) : 0; }
""")
    done = project.hone("rewrite")
    assert "length" not in done.stdout + done.stderr


def test_an_edit_makes_the_loops_stale(project):
    project.add("a.c", example("product"))
    project.hone("rewrite", "-i")
    project.replace("a.c", "+= a[", "-= a[", last=True)
    assert project.check("--only", "recursion", status=1) == {"product": "stale:source-changed"}
    project.hone("rewrite", "-i")
    assert "+= a[" not in project.read("a.c")


def test_analyze_shows_each_cycle_and_its_model(project):
    project.add("a.c", example("product") + """int odd(const char *s);
int even(const char *s) { return !*s || odd(s + 1); }
int odd(const char *s) { return *s && even(s + 1); }
""")
    found = json.loads(project.hone("analyze", "--format", "json").stdout)["recursions"]
    by_name = {each["name"]: each for each in found}
    assert by_name["product"]["family"] == "chain"
    assert by_name["product"]["control"] == ["i", "j", "k"]
    assert [line.split()[0] for line in by_name["product"]["model"][-4:-1]] == ["for"] * 3
    assert by_name["even"]["cycle"] == ["even", "odd"]
    assert by_name["even"]["reason"]["code"] == "data-steers"
    assert "recursion of 'product' is a chain over i, j, k" in project.hone("analyze").stdout


def test_a_transposition_gets_the_optimisers_tiles(project):
    project.add("turn.c", """
void turn(double in[][157], double out[][211], int a, int b, int c, int d) {
  if (b <= a || d <= c)
    return;
  if (b - a == 1 && d - c == 1) {
    out[c][a] = in[a][c];
  } else if (b - a >= d - c) {
    turn(in, out, a, (a + b) / 2, c, d);
    turn(in, out, (a + b) / 2, b, c, d);
  } else {
    turn(in, out, a, b, c, (c + d) / 2);
    turn(in, out, a, b, (c + d) / 2, d);
  }
}
""")
    project.hone("rewrite", "-i")
    assert "in tiles for the cache" in project.read("turn.c")
    project.build("turn.c", "-c", "-O3", "-mllvm", "-polly", compiler="clang-22")


@pytest.mark.parametrize("matrix, copy", [
    ("struct grid *", "b->cells[j * b->pitch + i] = a->cells[i * a->pitch + j]"),
    ("double **", "b[j][i] = a[i][j]"),
])
def test_tiles_reach_through_structs_and_rows(project, matrix, copy):
    project.add("a.c", """#include <stdio.h>
struct grid { int pitch; double *cells; };
void flip(MATRIX a, MATRIX b, int i, int j, int rows, int columns) {
  if (rows == 1 && columns == 1) {
    COPY;
  } else if (rows >= columns) {
    flip(a, b, i, j, rows / 2, columns);
    flip(a, b, i + rows / 2, j, rows - rows / 2, columns);
  } else {
    flip(a, b, i, j, rows, columns / 2);
    flip(a, b, i, j + columns / 2, rows, columns - columns / 2);
  }
}
double cells[140 * 70], *rows[140];
int main(void) {
  struct grid grids[] = {{70, cells}, {70, cells + 70 * 70}};
  for (int at = 0; at < 140 * 70; at++)
    cells[at] = at, rows[at / 70] = cells + at / 70 * 70;
  for (int to = 1; to >= 0; to--)
    flip(_Generic((MATRIX)0, double **: rows, default: grids),
         _Generic((MATRIX)0, double **: rows + 70 * to, default: grids + to), 1, 2, 67, 45);
  for (int at = 0; at < 140 * 70; at++)
    printf("%g\\n", cells[at]);
}
""".replace("MATRIX", matrix).replace("COPY", copy))
    expected = project.trace("a.c").stdout
    project.hone("rewrite", "-i", "--only", "recursion")
    assert "in tiles for the cache" in project.read("a.c")
    ran = project.trace("a.c")
    assert (ran.stdout, paths_taken(ran)["flip"]) == (expected, ["fast", "original"])
