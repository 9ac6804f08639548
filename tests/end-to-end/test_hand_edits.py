"""Formatting generated code is harmless. Any other change to it is never silently lost."""

import pytest

from project import needs_cuda, paths_taken, sample

EDITS = [
    pytest.param("sum.c", "HONE_KEEP;", "HONE_KEEP; n++;", id="version"),
    pytest.param("sum.c", "HONE_KEEP;", "HONE_KEEP; // My note.", id="comment"),
    pytest.param("sum.c", "return;", 'puts("mine"); return;', id="dispatch"),
    pytest.param("hone_guard.h", "(1LL << 61)", "(1LL << 60)", id="helpers"),
]
STYLES = [
    "LLVM",
    "GNU",
    "Mozilla",
    "WebKit",
    "Microsoft",
    "{BasedOnStyle: Google, ColumnLimit: 40, UseTab: Always}",
    "{BasedOnStyle: LLVM, ColumnLimit: 200, RemoveBracesLLVM: true, MaxEmptyLinesToKeep: 0}",
]


@pytest.mark.parametrize("name, old, new", EDITS)
def test_rewrite_needs_force_to_discard_an_edit(rewritten, name, old, new):
    clean = rewritten.snapshot()
    rewritten.replace(name, old, new)
    edited = rewritten.snapshot()
    assert "stale:edited-block" in rewritten.check(status=1).values()
    assert "--force" in rewritten.hone("rewrite", "-i", status=2).stderr
    assert rewritten.snapshot() == edited
    rewritten.hone("rewrite", "-i", "--force")
    assert rewritten.snapshot() == clean


@pytest.mark.parametrize("name, old, new", EDITS)
def test_revert_needs_force_to_discard_an_edit(rewritten, name, old, new):
    rewritten.replace(name, old, new)
    assert "edited by hand" in rewritten.hone("revert", status=2).stderr
    assert new in rewritten.read(name)
    rewritten.hone("revert", "--force")
    assert rewritten.read("sum.c") == sample("sum.c")


@pytest.mark.parametrize("command", [["check"], ["rewrite", "-i"], ["revert", "--force"]])
def test_a_file_with_a_lost_marker_is_left_alone(rewritten, command):
    rewritten.replace("sum.c", "// hone: end", "", last=True)
    before = rewritten.snapshot()
    assert "has no 'hone: end'" in rewritten.hone(*command, status=2).stderr
    assert rewritten.snapshot() == before


@pytest.mark.parametrize("style", STYLES)
def test_host_code_survives_clang_format(rewritten, style):
    def formatted(text):
        return rewritten.run("clang-format-22", f"--style={style}", stdin=text).stdout

    before = rewritten.trace("sum.c")
    for name in "sum.c", "hone_guard.h":
        rewritten.write(name, formatted(rewritten.read(name)))
    assert rewritten.check() == {"accumulate": "current"}
    after = rewritten.trace("sum.c")
    assert (after.stdout, after.stderr) == (before.stdout, before.stderr)
    rewritten.hone("revert")
    assert rewritten.read("sum.c").split() == formatted(sample("sum.c")).split()


@needs_cuda
def test_launches_survive_clang_format(project):
    project.add("rows.cu", sample("rows.cu"))
    project.hone("rewrite", "-i")
    for style in "GNU", "{BasedOnStyle: LLVM, ColumnLimit: 30}":
        project.run("clang-format-22", "-i", f"--style={style}", "rows.cu")
        assert project.check() == {"row_sums": "current"}
    assert paths_taken(project.trace("rows.cu")) == {"row_sums": ["fast"]}
    project.hone("revert")
    assert "".join(project.read("rows.cu").split()) == "".join(sample("rows.cu").split())


def test_new_code_follows_the_projects_style(pending):
    pending.write(".clang-format", "BasedOnStyle: Microsoft\n")
    pending.run("clang-format-22", "-i", "sum.c")
    pending.hone("rewrite", "-i")
    assert "accumulate_guard" in pending.read("sum.c")
    assert pending.run("clang-format-22", "sum.c").stdout == pending.read("sum.c")
