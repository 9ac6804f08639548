"""`hone analyze` as a command: its input, its errors and what it makes of several units."""

import json

import pytest

from project import PROGRAMS, needs_cuda

COPY = """void copy(long *to, const long *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
"""


def caller(arguments):
    return (
        "void copy(long *, const long *, int);\n"
        "static long a[9], b[9];\n"
        f"int main(void) {{ copy({arguments}, 8); return a[0] + b[0]; }}\n"
    )


def loops_of(project, *arguments):
    return json.loads(project.hone("analyze", "--format", "json", *arguments).stdout)["loops"]


def verdicts_of(project, *arguments):
    return [(loop["file"], loop["parallel"]) for loop in loops_of(project, *arguments)]


def test_a_serial_loop_is_no_error_and_nothing_is_written(project):
    project.add("copy.c", COPY)
    before = project.snapshot()
    done = project.hone("analyze")
    assert "copy.c:2:3: remark: loop in 'copy' is serial" in done.stdout
    assert "it is parallel if 'to' lies apart from 'from'" in done.stdout
    assert done.stderr == "hone: 0 of 1 loop parallel\n"
    assert project.snapshot() == before


def test_flags_replace_the_database(project):
    project.write("copy.c", COPY.replace("*to", "*QUALIFIER to"))
    assert verdicts_of(project, "copy.c", "--", "-DQUALIFIER=restrict") == [("copy.c", True)]
    assert verdicts_of(project, "copy.c", "--", "-DQUALIFIER=") == [("copy.c", False)]


@pytest.mark.parametrize(
    "arguments, named",
    [(["--format", "yaml"], "yaml"), (["absent.c"], "absent.c"), (["-p", "nowhere"], "nowhere")],
)
def test_bad_usage_is_an_error(project, arguments, named):
    project.add("copy.c", COPY)
    assert named in project.hone("analyze", *arguments, status=2).stderr


@pytest.mark.parametrize("files", [[], ["copy.c"]], ids=["all", "one"])
def test_a_file_with_errors_opens_the_program_and_spares_the_rest(project, files):
    project.add("copy.c", COPY)
    project.add("main.c", caller("a, b"))
    assert verdicts_of(project, *files, "--whole-program") == [("copy.c", True)]
    project.add("bad.c", "int broken(void) { return missing; }\n")
    done = project.hone("analyze", *files, "--whole-program", "--format", "json", status=2)
    report = json.loads(done.stdout)
    assert [(loop["file"], loop["parallel"]) for loop in report["loops"]] == [("copy.c", False)]
    assert [(error["file"], error["line"]) for error in report["errors"]] == [("bad.c", 1)]
    assert "warning: ignoring '--whole-program'" in done.stderr


@pytest.mark.parametrize("arguments, is_parallel", [("a, b", True), ("a + 1, a", False)])
def test_one_file_is_judged_by_the_callers_in_the_others(project, arguments, is_parallel):
    project.add("copy.c", COPY)
    project.add("main.c", caller(arguments) + "void spin(int n) { while (n--) b[n] = 0; }\n")
    assert verdicts_of(project, "copy.c", "--whole-program") == [("copy.c", is_parallel)]
    assert verdicts_of(project, "copy.c") == [("copy.c", False)]


def test_statics_of_one_name_stay_apart(project):
    for name, body in (("pure", "return state + i;"), ("stateful", "return state += i;")):
        project.add(
            f"{name}.c",
            f"static int state; static int next(int i) {{ {body} }}\n"
            f"void {name}(int *p) {{ for (int i = 0; i < 9; i++) p[i] = next(i); }}\n",
        )
    assert verdicts_of(project) == [("pure.c", True), ("stateful.c", False)]


def test_a_shared_function_answers_to_every_program(project):
    project.add("copy.c", COPY)
    project.add("first.c", caller("a, b"))
    project.add("second.c", caller("b, a"))
    assert verdicts_of(project, "--whole-program") == [("copy.c", True)]
    project.add("third.c", caller("a + 1, a"))
    assert verdicts_of(project, "--whole-program") == [("copy.c", False)]


def test_a_call_may_reach_the_definition_of_any_program(project):
    project.add(
        "fill.c",
        "int next(int);\n"
        "void fill(int *restrict p) { for (int i = 0; i < 9; i++) p[i] = next(i); }\n",
    )
    project.add("first.c", "int next(int i) { return i; }\n")
    assert verdicts_of(project) == [("fill.c", True)]
    project.add("second.c", "int next(int i) { static int sum; return sum += i; }\n")
    assert verdicts_of(project) == [("fill.c", False)]


def test_a_loop_in_a_header_is_reported_once_and_for_all_units(project):
    project.write("copy.h", "static inline " + COPY)
    project.add("first.c", '#include "copy.h"\n' + caller("a, b"))
    project.add("second.c", '#include "copy.h"\n' + caller("b, a"))
    assert verdicts_of(project) == [("copy.h", True)]
    project.add("third.c", '#include "copy.h"\n' + caller("a + 1, a"))
    assert verdicts_of(project) == [("copy.h", False)]


def test_types_separate_only_under_strict_aliasing(project):
    project.write("copy.c", COPY.replace("long *to", "double *to"))
    assert verdicts_of(project, "copy.c", "--", "-O2") == [("copy.c", True)]
    assert verdicts_of(project, "copy.c", "--", "-fno-strict-aliasing") == [("copy.c", False)]


def test_openmp_pragmas_prove_nothing(project):
    project.add("copy.c", COPY.replace("  for", "#pragma omp parallel for\n  for"), "-fopenmp")
    [loop] = loops_of(project)
    assert [each["alias"] for each in loop["dependences"]] == ["from"]


def test_a_library_function_that_another_unit_replaces_is_unknown(project):
    project.add("fill.cpp", "int *p[9];\nvoid fill() { for (int *&q : p) q = new int; }\n")
    assert verdicts_of(project) == [("fill.cpp", True)]
    project.add(
        "pool.cpp",
        "static char pool[999], *next = pool;\n"
        "void *operator new(unsigned long size) { return next += size; }\n",
    )
    [loop] = loops_of(project)
    assert [each["code"] for each in loop["obstacles"]] == ["unknown-call"]


@pytest.mark.parametrize(
    "body, remark",
    [
        ("s = -1; for (int i = 0; i < 9; i++) s = fmax(s, p[i]);", "the sign of a zero"),
        ("fesetround(FE_UPWARD); for (int i = 0; i < 9; i++) p[i] /= 3;", "environment"),
        ("for (unsigned i = m; i != n; i++) p[i] = 0;", "'i' not to wrap"),
        ("for (unsigned i = 0; i < n; i += m) p[i] = 0;", "the step of 'i'"),
        ("for (short i = (short)m; i < 9; i++) p[i] = 0;", "to fit the type of 'i'"),
    ],
)
def test_a_directive_states_what_may_change_the_result(project, body, remark):
    project.add(
        "f.c",
        "#include <fenv.h>\n#include <math.h>\n"
        f"double f(double *p, double s, unsigned m, unsigned n) {{ {body} return s; }}\n",
    )
    report = project.hone("analyze").stdout
    assert "#pragma omp parallel for" in report and remark in report


@pytest.mark.parametrize(
    "report, is_parallel",
    [
        ('warn("p");', False),
        ('printf("%m");', False),
        ('strftime(text, 9, "%m", now);', True),
    ],
)
def test_errno_is_read_without_being_named(project, report, is_parallel):
    project.add(
        "f.c",
        "".join(f"#include <{name}.h>\n" for name in ("err", "stdio", "stdlib", "time"))
        + "void *p[9];\nvoid f(char *text, struct tm *now) {\n"
        + f"  for (int i = 0; i < 9; i++) p[i] = malloc(i);\n  {report}\n}}\n",
    )
    [loop] = loops_of(project)
    assert loop["parallel"] == is_parallel
    assert any("errno after 'malloc'" in each for each in loop["notes"]) == is_parallel


@pytest.mark.parametrize("update", ["s *= p[i]", "s = s > p[i] ? s : p[i]", "s += 1"])
def test_fast_math_allows_any_reduction(project, update):
    loop = f"for (int i = 0; i < n; i++) {update};"
    project.add("f.c", f"float f(float *p, float s, int n) {{ {loop} return s; }}", "-ffast-math")
    assert loops_of(project)[0]["directive"]


@needs_cuda
def test_allocating_on_the_current_device_keeps_a_loop_serial(project):
    project.add("all.cu", "int *p[4];\nvoid all() { for (int *&q : p) cudaMalloc(&q, 16); }\n")
    [loop] = loops_of(project)
    assert [each["code"] for each in loop["obstacles"]] == ["synchronisation"]


@needs_cuda
def test_device_loops_get_verdicts_but_no_directives(project):
    project.add(
        "rows.cu",
        "__global__ void rows(float *m, int n) {\n"
        "  for (int j = 0; j < n; j++) m[threadIdx.x * 64 + j] *= 2;\n"
        "  for (int j = 0; j < n; j++) __syncthreads();\n"
        "}\n"
        "void clear(float *m, int n) { for (int j = 0; j < n; j++) m[j] = 0; }\n",
    )
    scaling, waiting, host = loops_of(project)
    assert (scaling["parallel"], scaling["directive"]) == (True, None)
    assert [each["code"] for each in waiting["obstacles"]] == ["synchronisation"]
    assert host["directive"] == "#pragma omp parallel for"


def test_a_loop_over_budget_is_unknown_and_spares_the_next(project):
    # Each iteration keeps to its own residue, but isl must show that for every pair.
    writes = "".join(f"p[{k * 64} * q{k % 4} + i + {k * k * 64}] += 1;" for k in range(1, 200))
    project.add(
        "hard.c",
        "void hard(long *p, long q0, long q1, long q2, long q3) {\n"
        f"  for (int i = 0; i < 64; i++) {{ {writes} }}\n"
        "  for (int i = 0; i < 64; i++) p[i] = 0;\n"
        "}\n",
    )
    hard, easy = loops_of(project)
    assert not hard["parallel"] and not any(each["certain"] for each in hard["dependences"])
    assert [(each["code"], each["message"]) for each in hard["obstacles"]] == [
        ("unknown", "its analysis went over budget")
    ]
    assert easy["parallel"]


def test_the_output_does_not_depend_on_the_number_of_jobs(project):
    for name in ("arrays.c", "calls.c", "sapfor.c", "scalars.c"):
        project.add(name, (PROGRAMS / "loops" / name).read_text())
    for number in range(24):  # More units than one worker judges.
        project.add(f"copy{number}.c", COPY.replace("copy", f"copy{number}"))
    one, two = (project.hone("analyze", "--format", "json", jobs) for jobs in ("-j1", "-j2"))
    assert one.stdout == two.stdout
    assert len({loop["file"] for loop in json.loads(one.stdout)["loops"]}) == 28
