"""What `cmake --install` delivers, after the tree has moved. See also scripts/check-install."""

import pytest

from project import HONE, paths_taken, sample


@pytest.fixture
def prefix(project):
    project.run("cmake", "--install", HONE.parents[1], "--prefix", project.outside / "first")
    return (project.outside / "first").rename(project.outside / "moved")


def test_the_cmake_module(project, prefix):
    project.write("sum.c", sample("sum.c"))
    project.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
project(p C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Hone 0.1 REQUIRED)
add_executable(sum sum.c)
hone_launch(sum OPTIONS --verbose)
hone_add_targets()
""")
    project.run("cmake", "-GNinja", "-B../out", f"-DCMAKE_PREFIX_PATH={prefix}",
                "-DCMAKE_C_FLAGS=-DHONE_TRACE -DHONE_ALWAYS")
    assert "'accumulate' is rewritten" in project.run("ninja", "-C../out").stdout
    assert paths_taken(project.run("../out/sum")) == {"accumulate": ["fast", "original"]}
    project.run("ninja", "-C../out", "hone-check", status=1)
    project.run("ninja", "-C../out", "hone-rewrite")
    project.run("ninja", "-C../out", "hone-check")


def test_the_manual_page(project, prefix):
    done = project.run("man", "--warnings", "-l", prefix / "share/man/man1/hone.1.gz")
    assert done.stderr == ""
    assert all(each in done.stdout for each in ("verify --build CMD", "--stale-only", ".hone.yaml"))


@pytest.mark.parametrize(
    "typed, offered",
    [("re", "rewrite revert"), ("check --st", "--stale-only"), ("check --format s", "sarif"),
     ("explain opaque-c", "opaque-call")],
)
def test_bash_completes(project, prefix, typed, offered):
    script = (
        f". {prefix}/share/bash-completion/completions/hone; COMP_WORDS=(hone {typed}); "
        f"COMP_CWORD={len(typed.split())}; _hone; echo ${{COMPREPLY[*]}}"
    )
    assert project.run("bash", "-c", script).stdout == offered + "\n"


def test_zsh_completes(project, prefix):
    script = f"""zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'fpath+={prefix}/share/zsh/vendor-completions; autoload compinit; compinit -u -D'
zpty -w shell 'hone() {{ print got:$*:$((6 * 7)) }}'
zpty -w shell $'hone che\\t--stal\\t'
zpty -r -m shell said '*:42*'
print -r $said
"""
    assert "got:check --stale-only:42" in project.run("zsh", "-fc", script).stdout
