"""What `--parallel` does, beyond the results that test_programs.py compares."""

import json
import re

import pytest

from lsp_client import Client, opening
from project import COMPILERS, HONE, PROGRAMS, paths_taken, sample
from test_loops import LLVM_LIBRARIES, THREADS

FLAGS = [f"-I{PROGRAMS / 'threads'}", "-ffp-contract=off"]
SHORT_CALLS = ["-fopenmp", "-DHONE_THREAD_WORK=40000"]
TWO_LOOPS = """#include "../harness.h"
#include <math.h>
void work(int n, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = sin(y[i]);
  for (int i = 0; i < n; i++)
    y[i] = exp(y[i]);
}
int main(int count, char **words) { (void)words; RUN(work(count > 1 ? 4000 : 40, A)); }
"""
SUM = """#include "../harness.h"
double total(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum += x[i] / x[j];
  return sum;
}
int main(void) { RUN(printf("%.6f\\n", total(400, A))); }
"""


def shared(project, *options, status=1):
    done = project.hone("check", "--format", "json", *options, status=status)
    return [each for each in json.loads(done.stdout)["candidates"]
            if each["rewrite"] == "openmp" and each["status"] != "declined"]


def run(project, *flags, compiler="gcc", threads=3):
    project.build("a.c", *FLAGS, *flags, "-lm", compiler=compiler)
    return project.execute(**THREADS | {"OMP_NUM_THREADS": str(threads)})


def test_threads_are_the_users_decision_and_blocks_remember_it(project):
    source = sample("threads/shared.c")
    project.add("a.c", source, *FLAGS, "-fopenmp")
    assert not shared(project)
    wanted = set(re.findall(r"\bshared_\w+", source))
    assert {each["name"] for each in shared(project, "--parallel")} >= wanted
    project.write(".hone.yaml", "parallel: true\n")
    project.hone("rewrite", "-i")
    (project.root / ".hone.yaml").unlink()
    assert {each["name"] for each in shared(project, status=0)} >= wanted
    text = project.read("a.c")
    assert "collapse(2)" in text and "schedule(monotonic: dynamic" in text
    assert text.count("which run as a wavefront") == 2 and text.count("HONE_OWN_COPY(") == 2
    assert "in tiles of registers; b packed; i shared among threads" in text


def test_any_number_of_threads_gives_the_same_without_a_race(project):
    project.add("a.c", sample("threads/shared.c"), *FLAGS, "-fopenmp")
    expected = run(project).stdout
    project.hone("rewrite", "-i", "--parallel")
    for threads in (1, 2, 5):
        assert run(project, "-fopenmp", "-DHONE_ALWAYS", threads=threads).stdout == expected
    assert run(project, "-fopenmp", "-DHONE_ALWAYS", "-DHONE_THREAD_HEAP=99").stdout == expected
    assert run(project, "-fopenmp", "-DHONE_ALWAYS", "-O1", "-fsanitize=thread",
               "-DHONE_TILE_LINE=5", "-DHONE_TILE_SHARE=7", "-DHONE_TILE_FRONT=3",
               f"-Wl,-rpath,{LLVM_LIBRARIES}", compiler="clang-22").stdout == expected


@pytest.mark.parametrize("compiler", COMPILERS[".c"])
def test_without_openmp_it_is_serial_and_hone_names_the_flag(project, compiler):
    project.add("a.c", sample("threads/shared.c"), *FLAGS)
    expected = run(project).stdout
    done = project.hone("rewrite", "-i", "--parallel")
    assert "compile and link with '-fopenmp'" in done.stdout + done.stderr
    ran = run(project, "-Wall", "-Wextra", "-Werror", "-DHONE_ALWAYS", "-DHONE_TRACE",
              compiler=compiler)
    assert (ran.stdout, set(paths_taken(ran)["shared_counts"])) == (expected, {"original"})


def test_a_small_call_stays_serial(project):
    project.add("a.c", TWO_LOOPS, *FLAGS, "-fopenmp")
    project.hone("rewrite", "-i", "--parallel")
    assert paths_taken(run(project, *SHORT_CALLS, "-DHONE_TRACE")) == {"work": ["original"] * 2}
    large = project.run(project.outside / "program", "large", **THREADS)
    assert paths_taken(large) == {"work": ["fast"] * 2}


def test_no_team_starts_inside_another(project):
    project.add("a.c", TWO_LOOPS[:TWO_LOOPS.index("int main")] + """int main(void) {
  reset();
#pragma omp parallel for
  for (int part = 0; part < 2; part++)
    work(4000, part ? A : B);
}
""", *FLAGS, "-fopenmp")
    project.hone("rewrite", "-i", "--parallel", "--function", "work")
    assert paths_taken(run(project, "-fopenmp", "-DHONE_TRACE")) == {"work": ["original"] * 4}


def test_a_sum_is_reordered_only_on_request_and_is_marked(project):
    project.add("a.c", SUM, *FLAGS, "-fopenmp")
    expected = run(project).stdout
    assert not shared(project, "--parallel", "--function", "total", "--only", "openmp", status=0)
    (found,) = shared(project, "--parallel", "--reassociate", "--function", "total")
    assert not found["exact"]
    assert not shared(project, "--parallel", "--reassociate", "--exact", "--function", "total",
                      "--only", "openmp", status=0)
    project.hone("rewrite", "-i", "--parallel", "--reassociate")
    project.hone("check")
    ran = run(project, "-fopenmp", "-DHONE_TRACE")
    assert (ran.stdout, paths_taken(ran)["total"]) == (expected, ["fast"])


def test_a_multiply_add_that_clang_folds_keeps_a_loop_serial(project):
    project.add("a.c", """#include "../harness.h"
void work(int n, double *y) {
  double tenth = 0.1, ten = 10, one = -1;
  for (int i = 0; i < n; i++)
    y[i] = (tenth * ten + one) / y[i];
}
int main(void) { RUN(work(4000, A)); }
""", FLAGS[0], "-fopenmp")
    flags = ["-fopenmp", "-DHONE_ALWAYS", "-DHONE_TRACE", "-ffp-contract=on"]
    expected = {each: run(project, *flags, compiler=each).stdout for each in COMPILERS[".c"]}
    assert expected["gcc"] != expected["clang-22"]
    project.hone("rewrite", "-i", "--parallel", "--all", "--function", "work")
    for compiler, path in (("gcc", "fast"), ("clang-22", "original")):
        ran = run(project, *flags, compiler=compiler)
        assert (ran.stdout, paths_taken(ran)) == (expected[compiler], {"work": [path]})


def test_a_callee_in_another_unit_counts(project):
    callee = "double step(double v) { static double last; return %s v / 3; }\n"
    project.add("a.c", """double step(double);
double y[9000];
void work(void) { for (int i = 0; i < 9000; i++) y[i] = step(y[i]); }
""", "-fopenmp")
    project.add("b.c", callee % "", "-fopenmp")
    project.hone("rewrite", "-i", "--parallel")
    assert [each["status"] for each in shared(project, status=0)] == ["current"]
    project.write("b.c", callee % "last +=")
    assert [each["status"] for each in shared(project)] == ["stale"]


def test_an_edit_to_a_copied_callee_takes_effect(project):
    source = sample("threads/shared.c")
    project.add("a.c", source.replace("t / (k + 1)", "t / (k + 2)"), *FLAGS, "-fopenmp")
    expected = run(project).stdout
    project.write("a.c", source)
    project.hone("rewrite", "-i", "--parallel")
    project.write("a.c", project.read("a.c").replace("    ladder[k] = t / (k + 1)",
                                                     "    ladder[k] = t / (k + 2)"))
    ran = run(project, "-fopenmp", "-DHONE_ALWAYS", "-DHONE_TRACE")
    assert (ran.stdout, set(paths_taken(ran)["shared_scratch"])) == (expected, {"original"})


def test_a_guard_reads_no_entry_that_the_rows_leave_out(project):
    source = sample("threads/shared.c")
    project.add("a.c", source[:source.index("int main")] + """#include <stdlib.h>
int main(void) {
  static const int starts[][4] = {{0, 1, 2, 4}, {9, 0, 2, 4}, {2, 0, 4, 3}, {9, 0, 4, -9}};
  int *column = calloc(4, sizeof *column);
  for (int each = 0; each < 4; each++)
    RUN(shared_sparse(3, starts[each], column, A, B, C));
  free(column);
}
""", *FLAGS, "-fopenmp")
    expected = run(project).stdout
    project.hone("rewrite", "-i", "--parallel")
    ran = run(project, "-fopenmp", "-DHONE_ALWAYS", "-DHONE_TRACE", "-fsanitize=address")
    assert (ran.stdout, paths_taken(ran)["shared_sparse"].count("fast")) == (expected, 1)


def test_a_recursion_gets_threads_as_a_loop(project):
    project.add("a.c", """#include "../harness.h"
#include <math.h>
void split(double *y, const double *x, int first, int end) {
  if (end - first == 1)
    y[first] = sin(x[first]);
  if (end - first <= 1)
    return;
  split(y, x, first, first + (end - first) / 2);
  split(y, x, first + (end - first) / 2, end);
}
int main(void) { RUN(split(B, A, 0, 4000)); }
""", *FLAGS, "-fopenmp")
    expected = run(project).stdout
    project.hone("rewrite", "-i", "--parallel", "--function", "split")
    assert "shared among threads" in project.read("a.c")
    project.hone("check", "--function", "split")
    assert run(project, "-fopenmp").stdout == expected


def test_verify_runs_on_the_threads_that_it_is_given(project):
    project.add("a.c", TWO_LOOPS, *FLAGS, "-fopenmp")
    for threads, fast in (("1", 0), ("3", 1)):
        done = project.hone("verify", "--parallel", "--function", "work", "--threads", threads,
                            "--runs", "2", "--format", "json", "--run", "./a large", "--build",
                            f"gcc -O2 {' '.join([*SHORT_CALLS, *FLAGS])} a.c -lm -o a")
        assert min(each["fast"] for each in json.loads(done.stdout)["rewrites"]) >= fast
        assert ("never-ran" in done.stdout) == (not fast)


def test_an_editor_shares_one_loop(project):
    project.add("a.c", TWO_LOOPS, *FLAGS, "-fopenmp")
    client, path = Client(HONE, project.outside), project.root / "a.c"
    client.send(opening(path, TWO_LOOPS))
    point = {"line": 5, "character": 3}
    offers = client.request("textDocument/codeAction", textDocument={"uri": path.as_uri()},
                            range={"start": point, "end": point}, context={"diagnostics": []})
    (offer,) = [each for each in offers["result"] if "threads" in each["title"]]
    client.request("workspace/executeCommand", **offer["command"])
    (request,) = [each for each in client.unread if each["method"] == "workspace/applyEdit"]
    assert client.close() == 0
    added = json.dumps(request["params"]["edit"])
    assert "y[i] = exp(y[i])" in added and "y[i] = sin(y[i])" not in added
    assert "Threads share the loop over i" in added


def test_a_callee_in_another_unit_keeps_its_large_stack_from_the_threads(project):
    project.add("a.c", """double smooth(int n, double t);
void all(int n, double *restrict y) {
  for (int i = 0; i < n; i++)
    y[i] = smooth(n, y[i]);
}
""", "-fopenmp")
    callee = """double smooth(int n, double t) {
  double row[LENGTH];
  for (int k = 0; k < 99; k++)
    row[k] = t = t / 3 + k;
  return row[n % 99];
}
"""
    project.add("b.c", callee.replace("LENGTH", "n + 99"), "-fopenmp")
    assert project.check("--parallel", "--only", "openmp")["all"] == "declined:synchronisation"
    project.write("b.c", callee.replace("LENGTH", "99"))
    assert project.check("--parallel", "--only", "openmp", status=1)["all"] == "rewritten"


def test_a_nest_whose_type_a_macro_chooses_gets_threads(project):
    project.add("a.c", """#ifndef REAL
#define REAL double
#endif
void square(int n, REAL a[][900], REAL b[][900]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        b[i][j] += (REAL)2 * a[i][k] * a[k][j];
}
""", *FLAGS, "-fopenmp")
    assert [each["name"] for each in shared(project, "--parallel")] == ["square"]


@pytest.mark.parametrize("term, is_shared", [
    ("sizeof t", True),
    ("__alignof__(t)", False),
    ("__builtin_object_size(t, 0)", False),
    ("((unsigned long)&t[2] - base)", False),
])
def test_a_copy_must_not_show_that_it_is_one(project, term, is_shared):
    project.add("a.c", """void f(int n, double *restrict y) {
  double t[40000] __attribute__((aligned(64)));
  unsigned long base = %s;
  for (int i = 0; i < n; i++) {
    t[0] = y[i];
    for (int k = 1; k < 99; k++)
      t[k] = t[k - 1] / 3;
    y[i] = t[98] + %s;
  }
}
""" % ("(unsigned long)t" if "base" in term else "0", term), *FLAGS, "-fopenmp")
    found = project.check("--parallel", "--only", "openmp", status=is_shared)
    assert (found["f"] == "rewritten") == is_shared
