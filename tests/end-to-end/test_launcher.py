"""`hone launch` in front of real compilers, build tools and ccache."""

import re

import pytest

from project import EMULATOR, HONE, needs_cuda, paths_taken, sample

TRACED = "-DHONE_TRACE", "-DHONE_ALWAYS"
SOURCE = """#include <stdio.h>
#include "weight.h"

void accumulate(int n, const int *terms, int *total) {
  for (int i = 0; i < n; i++)
    *total += WEIGHT * terms[i] + __LINE__;
}

int main(void) {
  int unused;
  int data[8] = {1, 2, 3, 4};
  accumulate(4, data, data + 7);
  printf("%d %s:%d %s\\n", data[7], __FILE__, __LINE__, header());
  return 0;
}
"""
PLAIN = SOURCE.replace(" + __LINE__", "")
HEADER = "#define WEIGHT 2\nstatic const char *header(void) { return __FILE__; }\n"
FAST = {"accumulate": ["fast"]}


@pytest.fixture
def sources(project):
    project.write("src/sum.c", PLAIN)
    project.write("src/weight.h", HEADER)
    return project


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
@pytest.mark.parametrize("spelling", ["relative", "absolute", "bare"])
def test_all_that_names_the_source_stays(sources, compiler, spelling):
    name = {"relative": "src/sum.c", "absolute": sources.root / "src/sum.c", "bare": "sum.c"}
    folder = "src" if spelling == "bare" else "."
    program, rules = sources.outside / "program", sources.outside / "program.d"
    command = compiler, "-O2", "-g", "-Wall", *TRACED, "-MMD", "-MP", name[spelling]
    before = sources.snapshot()
    seen = []
    for launcher in (), (HONE, "launch"):
        said = sources.run("env", "-C", folder, *launcher, *command, "-o", program).stderr
        run = sources.execute()
        words = rules.read_text().replace("\\\n", "").split()
        seen.append((said, run.stdout, [word.removeprefix("./") for word in words]))
    assert seen[0] == seen[1] and "unused" in said
    assert paths_taken(run) == FAST
    assert sources.snapshot() == before
    assert b"launch-" not in program.read_bytes()
    table = sources.run("readelf", "--debug-dump=decodedline", "--wide", program).stdout
    lines = {int(each) for each in re.findall(r"sum\.c +(\d+) +0x", table)}
    assert {6, 13} <= lines and max(lines) <= PLAIN.count("\n")


def test_a_line_number_in_the_function_keeps_its_value(sources):
    sources.write("src/sum.c", SOURCE)
    sources.run(HONE, "launch", "gcc", "-O2", "src/sum.c", "-o", "../program")
    assert sources.execute().stdout.startswith("44 ")


def test_make_rebuilds_for_a_header_and_only_then(sources):
    sources.write("Makefile", "CFLAGS = -O2 -MMD -DHONE_TRACE -DHONE_ALWAYS\n"
                              "../program: src/sum.o\n"
                  "\t$(CC) -o $@ $^\n-include src/sum.d\n")
    make = "make", f"CC={HONE} launch gcc"
    sources.run(*make)
    assert paths_taken(sources.execute()) == FAST
    sources.run(*make, "--question")
    sources.replace("src/weight.h", "2", "3")
    sources.run(*make, "--what-if=src/weight.h")
    assert sources.execute().stdout.startswith("30 ")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake(sources, generator):
    sources.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
                  "add_executable(program src/sum.c)\n")
    sources.run("cmake", "-G", generator, "-B", "../out",
                "-DCMAKE_C_FLAGS=-O2 -DHONE_TRACE -DHONE_ALWAYS",
                f"-DCMAKE_C_COMPILER_LAUNCHER={HONE};launch")
    assert "Building" in sources.run("cmake", "--build", "../out").stdout
    assert paths_taken(sources.run("../out/program")) == FAST
    assert "Building" not in sources.run("cmake", "--build", "../out").stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
@pytest.mark.parametrize("has_base", [False, True])
def test_ccache_hits_and_notices_edits(sources, compiler, has_base):
    env = {"CCACHE_DIR": str(sources.outside / "ccache")}
    env |= {"CCACHE_BASEDIR": str(sources.outside)} if has_base else {}

    def build():
        sources.run(HONE, "launch", "ccache", compiler, "-O2", *TRACED, "-MMD", "-c",
                    "src/sum.c", "-o", "../sum.o", **env)
        sources.run(compiler, "../sum.o", "-o", "../program")
        assert sources.read("../sum.d").replace("\\", "").split()[1] == "src/sum.c"
        return sources.execute()

    assert paths_taken(build()) == paths_taken(build()) == FAST
    assert re.search(r"_cache_hit\t1", sources.run("ccache", "--print-stats", **env).stdout)
    sources.replace("src/sum.c", "+= WEIGHT", "-= WEIGHT")
    assert build().stdout.startswith("-20 ")


@needs_cuda
def test_nvcc(project):
    project.write("src/rows.cu", '#include "weight.h"\n' + sample("rows.cu"))
    project.write("src/weight.h", "")
    done = project.run(HONE, "launch", "nvcc", "-lineinfo", "-MMD", "-MF", "../rows.d", "-c",
                       "src/rows.cu", "-o", "../rows.o")
    assert done.stderr == ""
    assert "row_sums_restrict" in project.run("nm", "../rows.o").stdout
    rules = project.read("../rows.d")
    assert {"src/rows.cu", "src/weight.h"} <= set(rules.split()) and "launch-" not in rules
    project.run(HONE, "launch", "nvcc", "-lineinfo", "-ptx", "src/rows.cu", "-o", "../rows.ptx")
    ptx = project.read("../rows.ptx")
    (file,) = re.findall(r'\.file\s+1 "(.*?)"', ptx)
    assert project.root / file == project.root / "src/rows.cu"
    clone = ptx[ptx.index("row_sums_restrict"):]
    assert {"5", "8"} <= set(re.findall(r"\.loc\s+1 (\d+)", clone)) <= set("456789")


@needs_cuda
def test_a_launched_kernel_runs(project):
    project.write("../nvcc",
                  f'#!/bin/sh\nexec {EMULATOR} -DHONE_TRACE -DHONE_ALWAYS -o ../program "$1"\n')
    (project.outside / "nvcc").chmod(0o755)
    project.write("rows.cu", sample("rows.cu"))
    project.run(HONE, "launch", "../nvcc", "rows.cu")
    run = project.execute()
    assert (run.stdout, paths_taken(run)) == ("104 749\n", {"row_sums": ["fast"]})


@pytest.mark.parametrize(
    "name, text",
    [
        ("src/sum.c", PLAIN + "int outer(void) { int inner(void) { return 1; } return inner(); }"),
        (".hone.yaml", "exakt: true\n"),
        ("src/sum.c", PLAIN + "#line 9\nint last;\n"),
    ],
    ids=["only-gcc-parses-it", "configuration", "numbered"],
)
def test_if_hone_fails_the_original_is_compiled(sources, name, text):
    sources.write(name, text)
    done = sources.run(HONE, "launch", "gcc", *TRACED, "src/sum.c", "-o", "../program")
    assert "warning: 'src/sum.c' is compiled as it is" in done.stderr
    run = sources.execute()
    assert run.stdout.startswith("20 ") and run.stderr == ""


def test_a_faulty_source_gets_only_the_compilers_words(sources):
    sources.replace("src/sum.c", "return 0", "return missing")
    command = "gcc", "-c", "src/sum.c"
    assert (
        sources.run(HONE, "launch", *command, status=1).stderr
        == sources.run(*command, status=1).stderr
    )


@pytest.mark.parametrize("arguments", ["--version", "-E src/sum.c", "-MM src/sum.c"])
def test_other_commands_pass_through(sources, arguments):
    command = "gcc", *arguments.split()
    assert sources.run(HONE, "launch", *command).stdout == sources.run(*command).stdout


def test_stale_code_in_the_source_is_not_compiled(rewritten):
    rewritten.replace("sum.c", "+ 1;", "+ 2;", last=True)
    rewritten.run(HONE, "launch", "gcc", "-O2", *TRACED, "sum.c", "-o", "../program")
    run = rewritten.execute()
    assert run.stdout.startswith("28 ") and paths_taken(run)["accumulate"][0] == "fast"


@pytest.mark.parametrize("flags", ["-Isrc -I-", "--coverage"])
def test_a_command_that_a_copy_would_disturb(sources, flags):
    done = sources.run(HONE, "launch", "gcc", *flags.split(), "src/sum.c", "-o", "../program")
    assert "a copy does not work with" in done.stderr
    assert "accumulate_restrict" not in sources.run("nm", "../program").stdout


def test_a_probe_of_autoconf_gets_no_warning(project):
    project.write("conftest.c", "int outer(void) { int inner(void) { return 1; } return inner(); }")
    assert project.run(HONE, "launch", "gcc", "-c", "conftest.c").stderr == ""


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_the_commands_own_prefix_map_holds(sources, compiler):
    sources.run(HONE, "launch", compiler, "-g", f"-ffile-prefix-map={sources.root}=top",
                "-DHONE_ALWAYS", sources.root / "src/sum.c", "-o", "../program")
    assert sources.execute().stdout == "20 top/src/sum.c:13 top/src/weight.h\n"
    program = (sources.outside / "program").read_bytes()
    assert b"accumulate_restrict" in program and bytes(sources.outside) not in program


def test_each_offloaded_region_has_a_line_of_its_own(project):
    project.write("a.c", """void f(int n, const int *in, int *out) {
#pragma omp target teams distribute parallel for map(to: in[:n]) map(out[:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i] += in[j];
}
""")
    project.run(HONE, "launch", "clang-22", "-DHONE_ALWAYS", "-fopenmp", "-c", "a.c")
    lines = re.findall(r"__omp_offloading_\w+_f_l(\d+)(?:_\d+)?$", project.run("nm", "a.o").stdout,
                       re.MULTILINE)
    assert len(lines) == len(set(lines)) == 2 and "2" in lines


def test_stale_code_in_a_header_gets_a_warning(project):
    project.write("sum.h", PLAIN.replace('#include "weight.h"', HEADER))
    project.add("a.c", '#include "sum.h"\n')
    project.hone("rewrite", "-i")
    assert project.run(HONE, "launch", "gcc", "-O2", "-c", "a.c").stderr == ""
    project.replace("sum.h", "+= WEIGHT", "-= WEIGHT", last=True)
    assert "may be stale" in project.run(HONE, "launch", "gcc", "-O2", "-c", "a.c").stderr
