"""Databases, compilers and folders as real builds have them."""

import json
import shutil

import pytest

from project import sample

ADD = """void add(int n, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}
"""


def listed(project, *entries, directory=None):
    project.write("compile_commands.json", json.dumps([
        {"directory": str(directory or project.root), "file": file, "command": command,
         "output": ""}
        for file, command in entries]))


def test_ninja_lists_steps_that_compile_nothing(project):
    project.write("src/a.c", "#include <own.h>\n" + ADD)
    project.write("src/include/own.h", "")
    project.write("CMakeLists.txt", """project(p C)
add_library(a src/a.c table.c)
target_include_directories(a PRIVATE src/include)
add_custom_command(OUTPUT table.c COMMAND sed d ${CMAKE_SOURCE_DIR}/src/a.c > table.c
                   DEPENDS src/a.c)
""")
    project.run("cmake", "-G", "Ninja", "-B", "build")
    project.run("ninja", "-C", "build")
    project.write("build/compile_commands.json",
                  project.run("ninja", "-C", "build", "-t", "compdb").stdout)
    assert project.check(status=1) == {"add": "rewritten"}


def test_a_source_that_nothing_compiles_is_mentioned(project):
    project.write("a.c", ADD)
    listed(project, ("a.c", "python3 embed.py a.c"))
    assert "a.c: passed over" in project.hone("check").stderr


@pytest.mark.parametrize("command", [
    "cd src && cc -Iinclude -c a.c && touch done", "sh -c 'cc -Isrc/include -c src/a.c'",
    "mkdir -p o && cc -Isrc/include src/a.c -o o/p", "time cc -isystem src/include src/a.c",
    "cc -c b.c && cc -Isrc/include -c src/a.c", "c99 -isystem src/include src/a.c",
])
def test_a_command_may_be_a_line_of_shell(project, command):
    project.write("src/a.c", "#include <own.h>\n" + ADD)
    project.write("src/include/own.h", "")
    listed(project, ("src/a.c", command), ("src/a.c", "gzip -c src/a.c"))
    assert project.check(status=1) == {"add": "rewritten"}


@pytest.fixture
def modular(project):
    project.write("part.cppm", "export module units:part;\nexport constexpr int stride = 1;\n")
    project.write("units.cppm", "export module units;\nexport import :part;\n"
                  "export inline int twice(int x) { return 2 * x; }\nexport " + ADD)
    project.write("a.cpp", "#include <stdio.h>\nimport units;\n"
                  + ADD.replace("add", "scaled").replace("in[i]", "in[i * stride]")
                  + ADD.replace("add", "calling").replace("in[i]", "twice(in[i])")
                  + 'int main() { int v[4] = {1, 2, 4};'
                  ' scaled(2, v, v + 3), scaled(2, v, v + 2); printf("%d %d", v[3], v[2]); }\n')
    listed(project, *((name, f"g++ -std=c++20 -fmodules-ts @{name}.o.modmap -x c++ -c {name}")
                      for name in ("a.cpp", "units.cppm", "part.cppm")))
    return project


def test_an_importer_is_rewritten_before_any_build(modular):
    assert modular.check(status=1) == {
        "scaled": "rewritten", "calling": "declined:opaque-call",
        "add": "declined:unsupported-declaration"}
    modular.hone("rewrite", "-i", "a.cpp")
    modular.replace("part.cppm", "stride = 1", "stride = 2")
    flags = "-std=c++20", "-fprebuilt-module-path=."
    for source, module in ("part.cppm", "units-part.pcm"), ("units.cppm", "units.pcm"):
        modular.run("clang++-22", *flags, "--precompile", source, "-o", module)
    modular.build("a.cpp", "units.pcm", "units-part.pcm", *flags, "-DHONE_ALWAYS", "-DHONE_TRACE",
                  compiler="clang++-22")
    done = modular.execute()
    assert (done.stdout, done.stderr) == ("5 10", "hone: scaled fast\nhone: scaled original\n")


def test_the_cache_sees_an_edit_to_a_module(modular):
    modular.hone("check", "a.cpp", status=1)
    modular.replace("part.cppm", "stride", "step")
    assert "'stride'" in modular.hone("check", "a.cpp", status=2).stderr


def test_two_modules_of_one_name_are_an_error(modular):
    modular.write("part.cppm", "export module units;\n")
    assert "provide the module 'units'" in modular.hone("check", "a.cpp", status=2).stderr


def test_a_header_of_a_module_is_declined(project):
    project.write("add.h", "inline " + ADD)
    project.add("m.cpp", 'module;\n#include "add.h"\nexport module m;\n', "-std=c++20")
    assert project.check() == {"add": "declined:unsupported-declaration"}


def test_a_choice_by_one_of_gccs_types_is_declined(project):
    step = "in[i * _Generic((_Float32)0, float: 1, default: 2)]"
    project.add("a.c", "_Float32 other;\n" + ADD.replace("in[i]", step))
    assert project.check() == {"add": "declined:rejected-code"}


@pytest.mark.parametrize("has_git", [True, False])
def test_a_unity_build(project, has_git):
    if not has_git:
        shutil.rmtree(project.root / ".git")
    project.write("a.c", ADD)
    project.write("b.c", ADD.replace("add", "other"))
    project.write("CMakeLists.txt", "project(p C)\nadd_library(a a.c b.c)\n")
    project.run("cmake", "-B", "build", "-DCMAKE_UNITY_BUILD=ON",
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=Release")
    assert project.check("b.c", status=1) == {"other": "rewritten"}
    project.hone("rewrite", "-i")
    assert project.check() == {"add": "current", "other": "current"}
    project.run("cmake", "--build", "build")


@pytest.mark.parametrize("command", [
    "aarch64-linux-gnu-gcc -mabi=lp64 -mcpu=not-yet-known",
    "arm-none-eabi-gcc -mthumb -mcpu=cortex-m7 -mfpu=auto -mthumb-interwork -specs=nano.specs",
    "riscv64-unknown-elf-gcc -march=rv64imac_xunknown -mabi=lp64 -mcmodel=medany",
])
def test_a_cross_compilers_flags(project, command):
    project.write("a.c", '_Static_assert((char)-1 > 0, "the target is another");\n' + ADD)
    listed(project, ("a.c", command + " -ffreestanding -c a.c"))
    if command.startswith("arm"):
        assert "needs a 64-bit target" in project.hone("check", "--show-declined").stdout
    else:
        assert project.check(status=1) == {"add": "rewritten"}


def test_a_cross_compilers_own_library(project):
    tools = project.outside / "tools"
    for name in "bin/aarch64-none-elf-gcc", "aarch64-none-elf/include/board.h":
        (tools / name).parent.mkdir(parents=True)
        (tools / name).touch(0o755)
    project.write("a.c", "#include <board.h>\n" + ADD)
    listed(project, ("a.c", f"{tools}/bin/aarch64-none-elf-gcc -c a.c"))
    assert project.check(status=1) == {"add": "rewritten"}


def test_gccs_own_types_and_headers(project):
    project.add("sum.c", "#include <quadmath.h>\n#include <stdatomic.h>\n_Float128 wide;\n"
                + sample("sum.c").replace("int value", "_Float64 value"))
    project.build("sum.c")
    expected = project.execute().stdout
    project.hone("rewrite", "-i")
    done = project.trace("sum.c", "-Wall", "-Werror")
    assert done.stdout == expected and "accumulate fast" in done.stderr


@pytest.mark.parametrize("directory", ["base/execroot/_main", "/proc/self/cwd",
                                       "base/sandbox/linux-sandbox/7/execroot/_main"])
def test_bazels_folders(project, directory):
    project.write("src/a.c", ADD)
    execroot = project.outside / "base/execroot/_main"
    execroot.mkdir(parents=True)
    (execroot / "src").symlink_to(project.root / "src")
    listed(project, ("src/a.c", "gcc -fno-canonical-system-headers -iquote . -c src/a.c"),
           directory=project.outside / directory)
    project.hone("rewrite", "-i")
    assert project.check() == {"add": "current"}
    project.run("gcc", "-c", execroot / "src/a.c", "-o", project.outside / "a.o")


@pytest.mark.parametrize("file, command, name, status", [
    ("b.cpp", "hipcc", "'HIP'", 2), ("b.cpp", "clang++ -x hip", "'HIP'", 2),
    ("b.cpp", "icpx -fsycl", "'SYCL'", 2), ("b.F90", "gfortran", "1 Fortran file", 1),
])
def test_another_language_is_named(project, file, command, name, status):
    project.write("a.c", ADD)
    project.write(file, "")
    listed(project, ("a.c", "cc -c a.c"), (file, f"{command} -c {file}"))
    done = project.hone("check", status=status)
    assert name in done.stderr and "'add' can be rewritten" in done.stdout
    assert "does not read" in project.hone("check", file, status=2).stderr
