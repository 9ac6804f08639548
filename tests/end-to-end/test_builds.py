"""Whatever built before a rewrite builds after it."""

import re

import pytest

from project import PROGRAMS, needs_cuda, paths_taken, sample

COMMON = """-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wundef
    -Wunused-macros -Wredundant-decls -Wmissing-declarations -Wdouble-promotion -Wfloat-equal -Wvla
    -Wpadded -Winline -Wswitch-default -Wnull-dereference -Wformat=2 -Wcast-align"""
GNU = " -Wlogical-op -Wduplicated-cond -Wduplicated-branches -Waggregate-return"
WARNINGS = {
    "gcc": COMMON + GNU + """ -std=c99 -Wdeclaration-after-statement -Wmissing-prototypes
        -Wstrict-prototypes -Wnested-externs -Wbad-function-cast -Wc++-compat -Wjump-misses-init""",
    "g++": COMMON + GNU + """ -std=c++11 -Wold-style-cast -Wuseless-cast -Weffc++
        -Wzero-as-null-pointer-constant""",
    "clang-22": "-Weverything -std=c99",
    "clang++-22": "-Weverything -Wno-c++98-compat-pedantic -Wno-unsafe-buffer-usage",
}
HOST = ["function", "nest", "region", "recursion", "statics", "mutual", "table"]


def warnings_of(project, compiler, *arguments):
    done = project.build(*arguments, "-c", *WARNINGS[compiler].split(), compiler=compiler)
    return sorted(re.findall(r"\[-W[^]]*\]", done.stderr))


@pytest.mark.parametrize("compiler", WARNINGS)
@pytest.mark.parametrize("options", [[], ["--inline-helpers"]], ids=["shared", "inline"])
def test_no_warning_is_added(project, compiler, options):
    names = [name + (".cpp" if "++" in compiler else ".c") for name in HOST]
    for name, stem in zip(names, HOST):
        project.add(name, sample(f"edits/{stem}.c"), "-fopenmp", "-Wpedantic")

    def warnings():
        return {(name, level): warnings_of(project, compiler, name, "-fopenmp", level)
                for name in names for level in ("-O0", "-O2")}

    before = warnings()
    project.hone("rewrite", "-i", "--all", *options)
    assert all("hone: begin" in project.read(name) for name in names)
    # Only a header may have macros to spare.
    spare = {"[-Wunused-macros]"} if options else set()
    for key, after in warnings().items():
        assert set(after) - spare <= set(before[key]), key


def test_a_conditional_in_a_region_is_declined_where_it_would_warn(project):
    text = (PROGRAMS / "edits/region.c").read_text()
    project.write("a.c", text.replace("    last = i;", "#ifdef LAST\n    last = i;\n#endif"))
    command = "a.c", "--only=scalars", "--", "gcc", "-fopenmp"
    assert project.check(*command, status=1) == {"work": "rewritten"}
    assert project.check(*command, "-pedantic") == {"work": "declined:conditional-code"}


def test_a_deprecated_function_draws_no_warning(project):
    project.add("a.c", "__attribute__((deprecated)) void f(int n, const int *x, int *y) "
                "{ while (n--) *y += x[n]; }\n")
    project.hone("rewrite", "-i")
    assert project.check() == {"f": "current"}
    project.build("a.c", "-c", "-Werror")


def test_a_program_that_redefines_int_is_declined(project):
    project.add("a.c", "#define int long long\n"
                "void f(int n, const int *x, int *y) { while (n--) *y += x[n]; }\n")
    assert project.check() == {"f": "declined:name-collision"}


def test_a_table_needs_a_library(project):
    project.write("a.c", """long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
volatile int v = 9;
void _start(void) { for (;;) v = fib(v); }
""")
    found = project.check("a.c", "--", "gcc", "-ffreestanding")
    assert found == {"fib": "declined:unsupported-recursion"}
    project.hone("rewrite", "-i", "a.c", "--", "gcc")
    for level in "-O0", "-O2":
        project.build("a.c", level, "-ffreestanding", "-nostdlib", "-static")


@pytest.mark.parametrize("consumer", ["gcc -O0", "gcc", "g++", "g++ -std=c++98", "clang++-22"])
def test_a_c_header_serves_units_that_hone_never_saw(project, consumer):
    project.write("lib.h", """#include <math.h>
static inline void norm(int n, const double x[], double y[]) {
  for (int i = 0; i < n; i++)
    y[0] += x[i] * x[i];
  y[0] = sqrt(y[0]);
}
static inline double walk(int n) { return n < 2 ? sqrt(n + 2.0) : walk(n - 1) + walk(n - 2); }
""")
    project.add("a.c", '#include "lib.h"\n'
                "double use(int n, double *a) { return norm(n, a, a + n), walk(n); }\n")
    project.hone("rewrite", "-i")
    assert project.check() == {"norm": "current", "walk": "current"}
    compiler, *flags = consumer.split()
    name = "b.cpp" if "++" in compiler else "b.c"
    project.write(name, '#include "lib.h"\nint main(void) { return 0; }\n')
    project.build(name, "-Wall", "-Wextra", "-Werror", *flags, compiler=compiler)


@needs_cuda
def test_a_helper_that_is_a_devices_elsewhere_stays_one(project):
    project.write("v.h", """#ifdef __CUDACC__
#define HD __host__ __device__
#else
#define HD
#endif
HD inline void add(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    *y += x[i];
}
HD inline long count(int n) { return n < 2 ? 1 : count(n - 1) + count(n - 2); }
""")
    project.write("k.cu", '#include "v.h"\n__global__ void k(int n, float *a, float *b) {\n'
                  "  add(n, a, b);\n  b[1] = count(n);\n}\n")
    project.add("a.cpp", '#include "v.h"\n'
                "long use(int n, float *a, float *b) { return add(n, a, b), count(n); }\n")

    def ptx():
        assert not project.run("nvcc", "-O2", "-ptx", "k.cu", "-o", "../k.ptx").stderr
        return project.read("../k.ptx")

    before = ptx()
    project.hone("rewrite", "-i")
    assert project.check().items() >= {"add": "current", "count": "current"}.items()
    assert "st.global" in before and ptx() == before


def test_nests_reach_the_containers_of_libcxx(project):
    flags = ["-std=c++20", "-stdlib=libc++", f"-I{PROGRAMS / 'restrict'}"]
    project.write("a.cpp", sample("restrict/nests.cpp"))
    project.build("a.cpp", *flags, compiler="clang++-22")
    expected = project.execute().stdout

    project.hone("rewrite", "-i", "--all", "a.cpp", "--", "clang++-22", "-O2", *flags)
    project.build("a.cpp", *flags, "-DHONE_TRACE", "-DHONE_ALWAYS", compiler="clang++-22")
    run = project.execute()
    assert run.stdout == expected
    paths = paths_taken(run)
    assert [paths[name] for name in ("vectors", "spans", "arrays")] == [["fast", "original"]] * 3
    assert paths["owned"] == paths["nested"] == ["fast"]
