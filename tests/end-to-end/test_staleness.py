"""A clone whose source was edited runs old code, so every such edit must be noticed."""

import pytest

from project import needs_cuda, paths_taken, sample

STALE = {"accumulate": "stale:source-changed"}
CURRENT = {"accumulate": "current"}


@pytest.mark.parametrize(
    "old, new",
    [
        pytest.param("+ 1;", "+ 5;", id="body"),
        pytest.param("2 * v", "3 * v", id="callee"),
        pytest.param("STRIDE 1", "STRIDE 1 + 1", id="macro"),
        pytest.param("typedef int value", "typedef short value", id="type"),
        pytest.param("accumulate(int n", "accumulate(long n", id="signature"),
    ],
)
def test_an_edit_is_reported_and_regenerated(rewritten, old, new):
    edited = sample("sum.c").replace(old, new)
    rewritten.replace("sum.c", old, new, last=True)
    assert rewritten.check(status=1) == STALE

    assert "is regenerated" in rewritten.hone("rewrite", "-i").stderr
    assert rewritten.check() == CURRENT
    after = rewritten.trace("sum.c")
    assert paths_taken(after)["accumulate"][0] == "fast"

    rewritten.hone("revert")
    assert rewritten.read("sum.c") == edited
    assert rewritten.trace("sum.c").stdout == after.stdout


@pytest.mark.parametrize(
    "old, new",
    [
        pytest.param("{1, 2, 3", "{9, 2, 3", id="caller"),
        pytest.param("#define", "int unrelated;\n\n#define", id="lines-above"),
        pytest.param("i < n; i++", "i<n;\n  i++", id="spacing"),
    ],
)
def test_an_unrelated_edit_is_not_reported(rewritten, old, new):
    rewritten.replace("sum.c", old, new, last=True)
    assert rewritten.check() == CURRENT


def test_a_callee_in_a_header_counts(project):
    callee = "static value weight(value v) { return 2 * v; }"
    project.write("weight.h", callee + "\n")
    project.add("sum.c", sample("sum.c").replace(callee, '#include "weight.h"'))
    project.hone("rewrite", "-i")
    project.replace("weight.h", "2 * v", "3 * v")
    assert project.check(status=1) == STALE


def test_a_stale_clone_need_not_compile(rewritten):
    rewritten.replace("sum.c", "weight(value", "scale(value")
    rewritten.replace("sum.c", "weight(terms", "scale(terms", last=True)
    assert rewritten.check(status=1) == STALE
    rewritten.hone("rewrite", "-i")
    assert "weight" not in rewritten.read("sum.c")


def test_a_clone_that_is_no_longer_safe_is_removed(rewritten):
    old, new = "{ return 2 * v; }", "{ extern int unseen(int); return unseen(v); }"
    rewritten.replace("sum.c", old, new)
    assert rewritten.check(status=1) == {"accumulate": "stale:opaque-call"}
    rewritten.hone("rewrite", "-i")
    assert rewritten.read("sum.c") == sample("sum.c").replace(old, new)
    assert "hone_guard.h" not in rewritten.snapshot()


def test_the_block_of_a_deleted_function_is_removed(rewritten):
    text = rewritten.read("sum.c")
    rewritten.write("sum.c", text[: text.index("\nvoid accumulate(")])
    assert rewritten.check(status=1) == STALE
    rewritten.hone("rewrite", "-i")
    assert "hone" not in rewritten.read("sum.c")


def test_missing_helpers_come_back(rewritten):
    before = rewritten.snapshot()
    (rewritten.root / "hone_guard.h").unlink()
    assert "it is missing" in rewritten.hone("check", status=1).stdout
    rewritten.hone("rewrite", "-i")
    assert rewritten.snapshot() == before


def test_a_second_rewrite_touches_nothing(rewritten):
    def stamps():
        return {name: (rewritten.root / name).stat().st_mtime_ns for name in rewritten.snapshot()}

    before = stamps()
    assert rewritten.hone("rewrite").stdout == ""
    assert rewritten.hone("rewrite", "-i").stderr == "hone: 1 current\n"
    assert stamps() == before


@needs_cuda
def test_a_kernel_is_regenerated_and_a_new_launch_is_edited(project):
    project.add("rows.cu", sample("rows.cu"))
    project.hone("rewrite", "-i")
    project.replace("rows.cu", "2 * matrix", "3 * matrix")
    sync = "cudaDeviceSynchronize"
    project.replace("rows.cu", sync, "row_sums<<<1, 8>>>(6, 8, data, data + 48);\n  " + sync)
    assert project.check(status=1) == {"row_sums": "stale:source-changed"}
    project.hone("rewrite", "-i")
    run = project.trace("rows.cu")
    assert run.stdout == f"{48 + 6 * sum(range(8))} {53 + 6 * sum(range(40, 48))}\n"
    assert paths_taken(run) == {"row_sums": ["fast", "fast"]}


@needs_cuda
def test_a_kernel_stays_current_when_pointers_are_realigned(project):
    project.add("rows.cu", sample("rows.cu"))
    project.hone("rewrite", "-i")
    project.run("clang-format-22", "-i", "--style={PointerAlignment: Left}", "rows.cu")
    assert "float* sums" in project.read("rows.cu")
    assert project.check() == {"row_sums": "current"}


@needs_cuda
def test_a_default_template_argument_counts(project):
    text = sample("rows.cu").replace("__global__", "template <int Scale = 2>\n__global__")
    project.add("rows.cu", text.replace("2 * matrix", "Scale * matrix"))
    project.hone("rewrite", "-i")
    project.replace("rows.cu", "Scale = 2", "Scale = 3")
    assert project.check(status=1) == {"row_sums": "stale:source-changed"}


def test_a_callee_in_a_system_header_counts_where_it_moves_an_access(project):
    project.write("library/slot.h", "static inline int slot(int i) { return i; }\n")
    text = "#include <slot.h>\n" + sample("sum.c").replace("terms[i", "terms[slot(i)")
    project.add("sum.c", text, "-isystem", "library")
    project.hone("rewrite", "-i")
    project.replace("library/slot.h", "return i", "return 2 * i")
    assert project.check(status=1) == STALE
