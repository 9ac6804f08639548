"""A rewrite keeps what the file was: its encoding, line ends, mode and links."""

import codecs
import stat

import pytest

from project import paths_taken, sample

SOURCE = sample("sum.c").encode()


def rewrite_and_revert(project, content):
    """Returns the rewritten bytes, which must work and revert to `content`."""
    project.add("sum.c", content)
    project.hone("rewrite", "-i")
    rewritten = project.snapshot()["sum.c"]
    assert paths_taken(project.trace("sum.c")) == {"accumulate": ["fast", "original"]}
    project.hone("check")
    project.hone("revert")
    assert project.snapshot()["sum.c"] == content
    return rewritten


def test_crlf_is_used_for_new_lines_too(project):
    rewritten = rewrite_and_revert(project, SOURCE.replace(b"\n", b"\r\n"))
    assert rewritten.count(b"\n") == rewritten.count(b"\r\n") == rewritten.count(b"\r")


def test_mixed_line_ends_come_back(project):
    rewrite_and_revert(project, SOURCE.replace(b"{\n", b"{\r\n"))


@pytest.mark.parametrize("first_line", [b"#include <stdio.h>", b"int printf(const char *, ...);"])
def test_a_byte_order_mark_stays_first(project, first_line):
    content = codecs.BOM_UTF8 + SOURCE.replace(b"#include <stdio.h>", first_line)
    assert rewrite_and_revert(project, content).rfind(codecs.BOM_UTF8) == 0


def test_latin_1_is_kept(project):
    comment = "Größe".encode("latin-1")
    assert rewrite_and_revert(project, SOURCE.replace(b"The store", comment)).count(comment) == 1


def test_the_mode_is_kept(pending):
    path = pending.root / "sum.c"
    path.chmod(0o750)
    for command in ["rewrite", "-i"], ["revert"]:
        before = path.read_bytes()
        pending.hone(*command)
        assert path.read_bytes() != before
        assert stat.S_IMODE(path.stat().st_mode) == 0o750


def test_a_symlink_stays_one_and_builds_under_both_names(project):
    project.write("real/deep/sum.c", SOURCE)
    (project.root / "sum.c").symlink_to("real/deep/sum.c")
    project.add("sum.c", SOURCE)
    project.hone("rewrite", "-i")
    assert (project.root / "sum.c").is_symlink()
    for name in "sum.c", "real/deep/sum.c":
        assert paths_taken(project.trace(name)) == {"accumulate": ["fast", "original"]}
    project.hone("revert")
    assert (project.root / "sum.c").is_symlink()
    assert project.snapshot()["real/deep/sum.c"] == SOURCE


def test_carriage_returns_alone_are_named(project):
    content = SOURCE.replace(b"\n", b"\r")
    project.add("sum.c", content)
    assert "carriage return" in project.hone("rewrite", "-i", status=2).stderr
    assert project.snapshot()["sum.c"] == content
