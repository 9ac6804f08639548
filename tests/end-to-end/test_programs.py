"""Applies to each file in a folder of REWRITES that rewrite, and compares it with the original.

To add a test, add a program. These lines in its first comment may each be repeated:

    // Why: what it tests
    // Flags: for hone and the compiler
    // Rebuild: for the compiler alone, after the others
    // Expect: a=fast b=original c=both d=fast,original,fast e=declined:CODE

An expectation gives the paths seen under -DHONE_TRACE (a list gives those of each call, in
order), or the reason for declining.
"""

import functools
import itertools
import json
import re
import shlex

import pytest

from project import COMPILERS, EMULATOR, PROGRAMS, REPOSITORY, needs_cuda, paths_taken, verdicts

REWRITES = {"reordering": "loops", "restrict": "restrict", "scalars": "scalars",
            "recursion": "recursion", "threads": "openmp"}
FILES = sorted(
    path
    for folder in REWRITES
    for path in (PROGRAMS / folder).iterdir()
    if path.suffix in COMPILERS
)
WARNINGS = ["-Wall", "-Wextra"]


def header_of(path):
    header = {"Why": "", "Flags": "", "Rebuild": "", "Expect": ""}
    lines = path.read_text(errors="replace").splitlines()
    for line in itertools.takewhile(lambda line: line.startswith("//"), lines):
        if field := re.fullmatch(r"// (\w+): (.*)", line):
            assert field[1] in header, f"{path.name}: unknown field {field[1]}"
            header[field[1]] += field[2] + " "
    assert header["Why"], f"{path.name} does not say why it exists"
    return header


def expectations_of(path):
    return dict(each.split("=") for each in header_of(path)["Expect"].split())


def warnings_in(build):
    """The kinds of warning. A clone may repeat those of its original, under another name."""
    lines = [line for line in build.stderr.splitlines() if re.search(r"\bwarning\b.*:", line)]
    return {(re.findall(r"\[-W.*\]|#\d+-D", line) or [line.split(":")[-1]])[0] for line in lines}


def helper_warnings_in(build):
    return re.findall(r"hone_guard\.h\S* warning.*", build.stderr)


def summarise(paths, expected):
    if "," in expected or not paths:
        return ",".join(paths)
    return "both" if len(set(paths)) == 2 else paths[0]


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(f, id=f"{f.parent.name}/{f.name}", marks=[needs_cuda] * (f.suffix == ".cu"))
        for f in FILES
    ],
)
def test_program(project, path):
    header, expected = header_of(path), expectations_of(path)
    flags = [*shlex.split(header["Flags"]), f"-I{path.parent}"]
    build_flags = [*flags, *shlex.split(header["Rebuild"])]
    is_cuda = path.suffix == ".cu"
    project.add(path.name, path.read_bytes(), *flags)
    before = project.snapshot()
    original = project.outside / path.name
    original.write_bytes(path.read_bytes())

    report, rewrite = project.outside / "report.json", REWRITES[path.parent.name]
    threads = ["--parallel"] * (rewrite == "openmp")
    project.hone("rewrite", "-i", "--all", *threads, "--only", rewrite, "--report", report)
    statuses = verdicts(json.loads(report.read_text()))
    assert expected or "rewritten" in statuses.values(), "nothing is tested"

    outputs = {}
    for compiler in [EMULATOR] if is_cuda else COMPILERS[path.suffix]:
        build = functools.partial(project.build, compiler=compiler, offload=True)
        old_build = build(original, *WARNINGS, *build_flags)
        outputs[compiler] = project.execute().stdout
        new_build = build(path.name, *WARNINGS, *build_flags, "-DHONE_TRACE", "-DHONE_ALWAYS")
        new = project.execute(**({"OMP_NUM_THREADS": "3"} if threads else {}))
        assert new.stdout == outputs[compiler], compiler
        assert warnings_in(new_build) <= warnings_in(old_build), new_build.stderr
        assert not helper_warnings_in(new_build)
        paths = paths_taken(new)
        assert {
            name: summarise(paths.get(name, []), wanted) or statuses.get(name, "no candidate")
            for name, wanted in expected.items()
        } == expected, compiler

    # Users build without the switches, which change what runs and what is inlined.
    for compiler in COMPILERS[path.suffix]:
        options = ["-c", "-Xcompiler=" + ",".join(WARNINGS)] if is_cuda else WARNINGS
        new_build = project.build(path.name, *options, *build_flags, compiler=compiler)
        if not is_cuda:
            assert project.execute().stdout == outputs[compiler]
        if added := warnings_in(new_build):
            old_build = project.build(original, *options, *build_flags, compiler=compiler)
            assert added <= warnings_in(old_build), new_build.stderr

    project.hone("check", "--only", rewrite)
    project.hone("revert")
    assert project.snapshot() == before


def test_every_reason_is_provoked():
    table = (REPOSITORY / "include/hone/analyses/Reasons.def").read_text()
    codes = set(re.findall(r'^HONE_REASON\(\w+, "(.*)"', table, re.MULTILINE))
    tests = "".join(path.read_text() for path in PROGRAMS.parent.glob("test_*.py"))
    provoked = " ".join(header_of(path)["Expect"] for path in FILES) + tests
    assert codes and codes <= set(re.findall(r"(?:declined|stale):([\w-]+)", provoked))
