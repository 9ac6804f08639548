"""A unit that hone cannot handle is reported by name, and the others are still rewritten."""

import os

from project import HONE, sample


def rewrite_despite(project, source, *options):
    """Returns what hone says about a bad unit that comes before a good one."""
    project.add("bad.c", source)
    project.add("sum.c", sample("sum.c"))
    done = project.hone("rewrite", "-i", *options, status=2)
    assert project.check("sum.c") == {"accumulate": "current"}
    assert project.read("bad.c") == source
    return done.stderr


def test_a_syntax_error(project):
    said = rewrite_despite(project, sample("sum.c") + "int broken = ;\n")
    assert "bad.c:21:14: error: expected expression" in said


def test_a_missing_header(project):
    assert "'absent.h' file not found" in rewrite_despite(project, '#include "absent.h"\n')


def test_a_crash(project):
    said = rewrite_despite(project, "#pragma clang __debug crash\n", "-j1")
    assert "bad.c: its analysis crashed" in said


def test_a_hang(project):
    os.mkfifo(project.root / "never.h")  # Opening it waits for a writer.
    said = rewrite_despite(project, '#include "never.h"\n', "-j2", "--timeout=3")
    assert "bad.c: its analysis did not finish in 3 s" in said


def test_a_listed_file_that_is_gone(pending):
    pending.add("gone.c", "")
    (pending.root / "gone.c").unlink()
    assert "gone.c" in pending.hone("rewrite", "-i", status=2).stderr
    assert pending.check("sum.c") == {"accumulate": "current"}


def test_an_error_outranks_a_finding(pending):
    pending.add("bad.c", "int broken = ;\n")
    assert pending.check(status=2) == {"accumulate": "rewritten"}


def test_a_unit_that_stopped_parsing_keeps_its_clones(rewritten):
    rewritten.replace("sum.c", "return 0;", "return 0")
    before = rewritten.snapshot()
    rewritten.hone("rewrite", "-i", status=2)
    assert rewritten.snapshot() == before


def test_a_limit_on_the_size_of_files(pending):
    before = pending.snapshot()
    pending.run("sh", "-c", f"ulimit -f 1; {HONE} check", status=1)
    done = pending.run("sh", "-c", f"ulimit -f 1; {HONE} rewrite -i", status=2)
    assert "too large" in done.stderr and pending.snapshot() == before
