"""The database is data: what hone takes from it, and what it never does with it."""

import json

import pytest

from project import sample

WRAPPER = """#!/bin/sh
touch "$0.ran"
exec gcc -I"$(dirname "$0")/include" "$@"
"""


def list_command(project, *arguments):
    entry = {"directory": str(project.root), "file": "sum.c", "arguments": [*arguments, "sum.c"]}
    project.write("compile_commands.json", json.dumps([entry]))


@pytest.fixture
def wrapped(project):
    project.write("tools/cc", WRAPPER)
    (project.root / "tools/cc").chmod(0o755)
    project.write("tools/include/vendor.h", "")
    project.write("sum.c", "#include <vendor.h>\n" + sample("sum.c"))
    list_command(project, "ccache", "tools/cc", "-c")
    return project


@pytest.mark.parametrize("allowed", [[], ["--query-driver=/usr/**,/*/cc"]], ids=["none", "others"])
def test_a_wrapper_is_not_run_unasked(wrapped, allowed):
    assert "'vendor.h' file not found" in wrapped.hone("check", *allowed, status=2).stderr
    assert not (wrapped.root / "tools/cc.ran").exists()


def test_an_allowed_wrapper_says_where_its_headers_are(wrapped):
    assert wrapped.check(f"--query-driver={wrapped.root}/*/cc", status=1) == {
        "accumulate": "rewritten"
    }


def test_a_path_cannot_leave_the_allowed_folder(wrapped):
    list_command(wrapped, f"/usr/bin/../..{wrapped.root}/tools/cc")
    wrapped.hone("check", "--query-driver=/usr/**", status=2)
    assert not (wrapped.root / "tools/cc.ran").exists()


def test_an_allowed_wrapper_that_fails(wrapped):
    wrapped.write("tools/cc", "#!/bin/sh\nexit 1\n")
    assert "does not list" in wrapped.hone("check", "--query-driver=**/cc", status=2).stderr


def test_no_output_is_written_and_no_plugin_loaded(pending):
    list_command(pending, "clang", "-c", "-o", "sum.o", "-MD", "-MF", "sum.d", "-MJ", "sum.json",
                 "-save-temps", "-ftime-trace", "-fplugin=absent.so", "-fpass-plugin=absent.so",
                 "-Xclang", "-load", "-Xclang", "absent.so", "-Wp,-MMD,other.d",
                 "--serialize-diagnostics", "sum.dia", "-fmodules", "-fmodules-cache-path=modules")
    before = pending.snapshot()
    assert pending.check(status=1) == {"accumulate": "rewritten"}
    assert pending.snapshot() == before


def test_flags_prints_commands_that_a_shell_can_run(pending):
    pending.write("sum.c", sample("sum.c") + "const char name[] = NAME;\n")
    list_command(pending, "gcc", "-DNAME=\"it's\"", "-DGONE", "-fconserve-stack", "-c")
    line = pending.hone("flags", "--removed-arg=-DGONE", "--extra-arg", "-DADDED").stdout
    assert "-DADDED" in line and "GONE" not in line and "conserve" not in line
    pending.run("sh", "-c", line.replace(" clang ", " clang-22 "))


CMAKE = """cmake_minimum_required(VERSION 3.20)
project(sum C)
add_executable(sum sum.c)
target_compile_definitions(sum PRIVATE [[NAME="a b"]])
"""
MESON = """project('sum', 'c')
executable('sum', 'sum.c', c_args: '-DNAME="a b"')
"""
MAKE = "build/sum: sum.c\n\t$(CC) -DNAME='\"a b\"' -o $@ $<\n"


@pytest.mark.parametrize(
    "file, text, command",
    [
        ("CMakeLists.txt", CMAKE, "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
        ("meson.build", MESON, "meson setup build"),
        ("Makefile", MAKE, "mkdir build && bear --output build/compile_commands.json -- make"),
    ],
    ids=["cmake", "meson", "bear"],
)
def test_a_real_build_system(project, file, text, command):
    project.write("sum.c", sample("sum.c") + '_Static_assert(sizeof NAME == 4, "quoted");\n')
    project.write(file, text)
    project.run("sh", "-c", command)
    assert project.check(status=1) == {"accumulate": "rewritten"}
