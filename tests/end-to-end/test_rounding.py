"""A version gives the compiler no new way to round, whatever flags the build has."""

import json
import re

import pytest

from project import needs_cuda, paths_taken

FMA = "-march=x86-64-v3"
MAIN = """
#include <stdio.h>
static double a[4096], b[4096], c[4096], *volatile pa = a, *volatile pb = b, *volatile pc = c;
int main(void) {
  unsigned long long hash = 0;
  for (int i = 0; i < 4096; i++)
    a[i] = 1.0 / (i + 3), b[i] = 1 + 1.0 / (i + 7);
  f((int)(64 * b[4095]), pa, pb, pc);
  for (unsigned i = 0; i < sizeof c; i++)
    hash = hash * 1099511628211ULL + ((unsigned char *)c)[i] + ((unsigned char *)b)[i];
  printf("%llx\\n", hash);
}
"""
EACH = "for (int i = 0; i < n; i++) "
SUM = EACH + "*z += x[i];"
PRODUCT = EACH + "for (int j = 0; j < n; j++) z[i] += x[i * n + j] * y[j];"
TABLE = ("#include <math.h>\n"
         "double f(int n, double x) {{ return n < 2 ? {} : f(n - 1, x) + f(n - 2, x); }}\n")
COMPLEX = EACH + """{
  z[2 * i] = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
  z[2 * i + 1] = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i];
}"""
WAVE = EACH + "z[i] = sin(x[i]) + x[0];"
INVARIANT = EACH + "z[i] = x[i] + x[0] * y[0];"


def program(body, head=""):
    return (f"#include <math.h>\n{head}\n"
            f"void f(int n, const double *x, double *y, double *z) {{\n{body}\n}}\n{MAIN}")


def candidate(project, *command, order=("recursion", "restrict", "scalars", "loops")):
    report = project.outside / "report.json"
    project.hone("rewrite", "-i", "--all", "--report", report, "a.c", "--", *command)
    found = [each for each in json.loads(report.read_text())["candidates"] if each["name"] == "f"]
    return min(found,
               key=lambda each: (each["status"] != "rewritten", order.index(each["rewrite"])))


@pytest.mark.parametrize(
    "text, command, cause",
    [
        pytest.param(program(PRODUCT), f"gcc {FMA}", "running sum", id="sum"),
        pytest.param(program(PRODUCT.replace("x[i * n + j] * y[j]", "pow(x[i * n + j], 2)")),
                     f"gcc {FMA}", "running sum", id="square"),
        pytest.param(program(PRODUCT.replace("* y[j]", "/ 2")), f"gcc {FMA}", "running sum",
                     id="half"),
        pytest.param(program(EACH + "{ float t = x[i] * 2.5; *z += t; }"), f"gcc {FMA}",
                     "running sum", id="narrowed"),
        pytest.param(program(EACH + "*z += x[i] / cbrt(*y);"), "gcc", "work out this call",
                     id="constant-behind-a-pointer"),
        pytest.param(program(EACH + "*z += x[i] / (y[0] * y[1] + y[2]);"), "clang-22",
                     "work this out", id="constants-behind-a-pointer"),
        pytest.param(program("for (int c = 0; c < 3; c++) y[c] = c + 2; "
                             + EACH + "z[i] = x[i] * cbrt(y[0]);"), "gcc", "work out this call",
                     id="constant-once-unrolled"),
        pytest.param("#include <math.h>\n"
                     "double f(int n) { return n < 2 ? cbrt(n + 26) : f(n - 1) + f(n - 2); }\n",
                     "gcc", "first or last frame", id="base-case"),
        pytest.param(TABLE.format("cbrt(x)") + "double g(int n) { return f(n, 27); }\n", "gcc",
                     "constant for 'x'", id="table-constant"),
        pytest.param(TABLE.format("pow(x, n + 1)"), "gcc", "first or last frame",
                     id="table-exponent"),
        pytest.param(TABLE.format("cbrt(n ? x : 27)"), "gcc", "first or last frame",
                     id="table-choice"),
        pytest.param(TABLE.format("(n ? sin(x) : cos(x))"), "gcc", "first or last frame",
                     id="table-sincos"),
        pytest.param("#include <math.h>\nstatic void f(int n, double v, const double *x, double *y)"
                     " { " + EACH + "*y += x[i] * cbrt(v); }\n"
                     "static void g(int n, double v, double *x) { f(n, v, x, x + n); }\n"
                     "void h(int n, double *x) { g(n, 27, x); }\n", "gcc",
                     "constant for 'v'", id="constant-handed-on"),
        pytest.param(program(INVARIANT), f"gcc {FMA}", "leave its loop", id="invariant"),
        pytest.param(program(EACH + "{ z[i] = x[i] * x[i]; y[i] = 1; y[i + n] = z[i] + 1; }"),
                     f"clang-22 {FMA} -ffp-contract=fast", "through memory", id="stored"),
        pytest.param(program(EACH + "{ y[i] = x[i] * x[i]; z[i] = 1 + x[i] * x[i]; }"),
                     f"gcc {FMA}", "merged", id="repeated"),
        pytest.param(program(PRODUCT, '#pragma GCC target("avx2,fma")'), "gcc", "running sum",
                     id="target-pragma"),
        pytest.param(program(COMPLEX), f"gcc {FMA} -ffp-contract=off", "vectoriser", id="complex"),
        pytest.param(program("y[0] = 2; " + EACH + "z[i] = x[i] * cbrt(y[0]);"), "gcc",
                     "work out this call", id="folded"),
        pytest.param(program(EACH + "{ y[i] = sin(x[i]); z[i] = cos(x[i]); }"), "gcc", "sincos",
                     id="sincos"),
        pytest.param(program(WAVE), "clang-22 -fno-math-errno -fveclib=libmvec", "vector maths",
                     id="veclib"),
        pytest.param(program(SUM), "gcc -mfpmath=387", "x87", id="x87"),
        pytest.param(program(SUM, '#pragma GCC optimize("Ofast")'), "gcc", "pragma", id="pragma"),
        pytest.param(program(SUM, '__attribute__((optimize("fast-math")))'), "gcc", "attribute",
                     id="attribute"),
        pytest.param(program(SUM, "#pragma clang fp reassociate(on)"), "clang-22", "pragma",
                     id="clang-pragma"),
        pytest.param("#include <math.h>\nstatic void f(int n, double v, const double *x, double *y)"
                     " { " + EACH + "*y += x[i] * cbrt(v); }\n"
                     "void g(int n, double *x) { f(n, 27, x, x + n); }\n", "gcc",
                     "constant for 'v'", id="constant-argument"),
    ],
)
def test_a_freedom_of_the_command_declines(project, text, command, cause):
    project.write("a.c", text)
    found = candidate(project, *command.split(), "-O2")
    assert found["status"] + ":" + found["reason"]["code"] == "declined:new-rounding"
    assert cause in found["reason"]["message"]


@pytest.mark.parametrize("second, status", [("2 * j + 2 * n * i + 1", "declined"),
                                            ("j + n * i + n * n", "rewritten")])
def test_gcc_fuses_a_sum_and_a_difference_only_between_neighbours(project, second, status):
    first = second.removesuffix(" + 1").removesuffix(" + n * n")
    project.write("a.c", program(f"""{EACH} for (int j = 0; j < n; j++) {{
  double power = pow(x[j], y[i]), part = x[j] / y[j] / y[j + 1] / y[j + 2] / y[j + 3];
  z[{first}] = part * x[j] - power;
  z[{second}] = part * y[j] + power;
}}"""))
    found = candidate(project, "gcc", FMA, "-O3", "-ffp-contract=off", order=("loops", "restrict"))
    assert found["status"] == status


def test_loops_keep_their_order_where_the_compiler_fuses_at_will(project):
    project.write("a.c", program(PRODUCT))
    found = candidate(project, "gcc", FMA, "-O2", order=("loops", "restrict"))
    assert (found["rewrite"], found["reason"]["code"]) == ("loops", "new-rounding")
    assert "-ffp-contract=off" in found["reason"]["message"]


@pytest.mark.parametrize(
    "body, build, path",
    [
        (PRODUCT, f"gcc {FMA}", "original"),
        (PRODUCT, f"gcc {FMA} -ffp-contract=off", "fast"),
        (PRODUCT, f"gcc {FMA} -std=c11", "fast"),
        (PRODUCT, f"clang-22 {FMA}", "fast"),
        (PRODUCT, f"clang-22 {FMA} -ffp-contract=fast", "original"),
        (SUM, f"gcc {FMA}", "fast"),
        (SUM, "gcc -mfpmath=387", "original"),
        (SUM, "clang-22 -ffast-math", "original"),
        (COMPLEX, f"gcc {FMA} -O3 -ffp-contract=off", "original"),
        (COMPLEX, f"clang-22 {FMA}", "fast"),
        (WAVE, "clang-22 -fno-math-errno -fveclib=libmvec", "original"),
    ],
    ids=lambda each: each if len(each) < 50 and ";" not in each else "",
)
def test_a_freedom_that_hone_never_saw_selects_the_original(project, body, build, path):
    compiler, *flags = build.split()
    project.write("a.c", program(body, "__attribute__((noinline))"))
    project.build("a.c", *flags, "-lm", compiler=compiler)
    before = project.execute().stdout
    assert candidate(project, "gcc", "-O2")["exact"]
    project.build("a.c", *flags, "-DHONE_TRACE", "-DHONE_ALWAYS", "-lm", compiler=compiler)
    after = project.execute()
    assert (after.stdout, paths_taken(after)) == (before, {"f": [path]})


def test_the_original_still_rounds_as_part_of_its_caller(project):
    project.write("a.c", """#include <stdio.h>
static void f(int n, float *to, const float *from) {
  for (int i = 0; i < n; i++)
    *to = *to + from[0] * 0.3f + from[i];
}
float from[8];
int main(int count, char **words) {
  for (int turn = 3; turn < 40; turn++) {
    float first = 0, second = 1;
    for (int i = 0; i < 8; i++)
      from[i] = 1.0f / (i + turn);
    f(7 + count, &first, from), f(6 + count, &second, from);
    printf("%a %a\\n", first, second);
  }
}
""")

    def instructions():
        text = project.run("gcc", "-O2", FMA, "-S", "a.c", "-o", "-").stdout
        return sorted(re.findall(r"^\t(v\w+|call)\b", text, re.M))

    before = instructions()
    assert candidate(project, "gcc", "-O2")["status"] == "rewritten"
    assert instructions() == before
    # The probe alone would leave other code behind.
    project.write("a.c", project.read("a.c").replace("!HONE_GCC_HAS_FMA", "1"))
    assert instructions() != before


def test_a_multiply_add_that_clang_folds_stays_folded(project):
    project.write("a.c", """#include <stdio.h>
static void f(int n, const double *m, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < n; j++) y[i] += m[i * n + j] * x[j];
  }
}
int main(void) {
  const double m[9] = {0.37, -0.83, 0.61, 0.29, 0.11, -0.7, 0.9, 0.13, -0.47};
  double x[3] = {0.7, 0.3, 0.1}, y[3];
  f(3, m, x, y), f(3, m, y, x);
  printf("%a %a %a\\n", x[0], x[1], x[2]);
}
""")

    def output(*flags):
        project.build("a.c", *flags, compiler="clang-22")
        return project.execute().stdout

    folded = output()
    assert folded != output("-ffp-contract=off")
    assert candidate(project, "clang-22", "-O2")["status"] == "rewritten"
    assert output() == output("-DHONE_ALWAYS") == folded


def test_a_caller_for_another_processor_declines(project):
    project.write("a.c", "static void f(int n, const double *x, double *y, double *z) {"
                  + PRODUCT + '}\n__attribute__((target("avx2,fma")))\n'
                  "void g(int n, double *x, double *y, double *z) { f(n, x, y, z); }\n")
    assert "'g' may inline it" in candidate(project, "gcc", "-O2")["reason"]["message"]


@pytest.mark.parametrize("barrier", ["#pragma omp barrier", "meet();", "BARRIER"])
@pytest.mark.parametrize("seen", [[], ["-fopenmp"]], ids=["unseen", "seen"])
def test_a_directive_counts_whether_or_not_it_is_enabled(project, barrier, seen):
    project.add("a.c", """#include <stdio.h>
int omp_get_thread_num(void);
#define BARRIER _Pragma("omp barrier")
static inline void meet(void) { BARRIER }
__attribute__((noinline)) void f(int steps, const int *other, int *mine) {
  for (int t = 0; t < steps; t++) {
    int v = *other;
%s
    *mine += v;
%s
  }
}
int main(void) {
  int cell[2] = {1, 2};
#pragma omp parallel num_threads(2)
  f(5, &cell[1 - omp_get_thread_num()], &cell[omp_get_thread_num()]);
  printf("%%d %%d\\n", cell[0], cell[1]);
}
""" % (barrier, barrier), *seen)
    project.hone("rewrite", "-i", "--all")
    project.build("a.c", "-fopenmp", "-DHONE_ALWAYS", "-DHONE_TRACE", compiler="clang-22")
    after = project.execute()
    assert after.stdout == "48 48\n" and "fast" not in after.stderr


@needs_cuda
@pytest.mark.parametrize("flag, status",
                         [("true", "declined:new-rounding"), ("false", "rewritten")])
def test_a_product_may_leave_a_kernels_loop_only_unfused(project, flag, status):
    project.add("a.cu", """
__global__ void drift(int steps, const float *v, const float *dt, float *x) {
  for (int s = 0; s < steps; s++)
    x[threadIdx.x] += v[threadIdx.x] * dt[threadIdx.x];
}
void run(float *v, float *dt, float *x) { drift<<<1, 32>>>(9, v, dt, x); }
""", f"-fmad={flag}")
    assert project.check(status=int(status == "rewritten")) == {"drift": status}


@pytest.mark.parametrize("flags, path", [
    ("-O2", "fast"), ("-O3", "fast"), ("-O3 -mcpu=neoverse-v1", "fast"),
    ("-O3 -ffp-contract=off", "fast"), ("-O3 --param=avoid-fma-max-bits=512", "original"),
])
def test_a_running_sum_stays_fused_on_arm(project, flags, path):
    gcc, head = "aarch64-linux-gnu-gcc", "void f(int n, const double *x, double *y, double *z)"
    project.write("a.c", f"{head} {{\n{PRODUCT}\n}}\n")
    project.write("main.c", head + ";" + MAIN)

    def run(*more):
        project.build("a.c", "main.c", "-static", "-Wall", "-Wpedantic", "-Werror", *flags.split(),
                      *more, compiler=gcc)
        return project.run("qemu-aarch64", project.outside / "program")

    expected = run().stdout
    assert candidate(project, gcc, "-flto=2")["status"] == "declined"
    assert candidate(project, gcc)["status"] == "rewritten"
    done = run("-DHONE_TRACE")
    assert (done.stdout, run().stdout) == (expected, expected)
    assert paths_taken(done) == {"f": [path]}


def test_a_product_may_be_fused_into_the_start_of_an_unrolled_sum(project):
    body = EACH + "{ z[i] = 0.9 * y[i]; for (int j = 0; j < 4; j++) z[i] += x[4 * i + j]; }"
    project.add("a.c", program(body), FMA)
    assert project.check("--only=restrict") == {"f": "declined:new-rounding"}
    assert project.check("--only=restrict", "--extra-arg=-ffp-contract=off", status=1)


@pytest.mark.parametrize("start, verdict", [
    ("*z = 0;", "rewritten"), ("if (y[i] > 0) *z = 0;", "declined:new-rounding"),
])
def test_a_product_that_is_overwritten_reaches_no_sum(project, start, verdict):
    body = EACH + "{" + start + " if (x[i] > 0) *z += x[i]; if (x[i] < 1) *z *= y[i]; }"
    project.add("a.c", program(body), FMA)
    assert project.check("--only=restrict", status=int(verdict == "rewritten")) == {"f": verdict}
