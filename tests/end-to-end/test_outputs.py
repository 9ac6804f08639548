"""Where the rewritten text goes: a diff, copies, or the files themselves."""

import pytest

from project import HONE, paths_taken, sample

BOTH_PATHS = {"accumulate": ["fast", "original"]}


@pytest.mark.parametrize("name", ["sum.c", "deep/er/sum.c", "with space/süm.c"])
def test_git_apply_gives_what_in_place_gives(project, name):
    project.add(name, sample("sum.c").rstrip())
    before = project.snapshot()
    diff = project.hone("rewrite").stdout
    assert project.snapshot() == before
    project.run("git", "apply", stdin=diff)
    applied = project.snapshot()
    assert paths_taken(project.trace(name)) == BOTH_PATHS

    project.hone("revert")
    assert project.snapshot() == before
    project.hone("rewrite", "-i")
    assert project.snapshot() == applied


def test_a_diff_can_remove_the_helpers(rewritten):
    rewritten.replace("sum.c", "+ 1;", "+ 1 + getchar() * fread(total, 1, 0, stdin);", last=True)
    rewritten.run("git", "apply", stdin=rewritten.hone("rewrite").stdout)
    assert "hone" not in rewritten.read("sum.c")
    assert "hone_guard.h" not in rewritten.snapshot()


def test_out_dir_holds_a_copy_that_builds(project):
    project.add("src/sum.c", sample("sum.c"))
    before = project.snapshot()
    copy = project.outside / "copy"
    assert project.hone("rewrite", "--out-dir", copy).stdout == ""
    assert project.snapshot() == before
    assert paths_taken(project.trace(copy / "src/sum.c")) == BOTH_PATHS


def test_out_dir_does_not_replace_sources(pending):
    assert "use --in-place" in pending.hone("rewrite", "--out-dir", ".", status=2).stderr
    assert pending.read("sum.c") == sample("sum.c")


def test_inline_helpers_need_no_header_and_stay_inline(pending):
    before = pending.snapshot()
    pending.hone("rewrite", "-i", "--inline-helpers")
    assert pending.snapshot().keys() == before.keys()
    assert paths_taken(pending.trace("sum.c", "-std=c99", "-Wall", "-Werror")) == BOTH_PATHS
    pending.hone("check")
    pending.hone("revert")
    assert pending.snapshot() == before


def test_the_helpers_leave_with_their_last_user(project):
    for name in "a.c", "sub/b.c":
        project.add(name, sample("sum.c"))
    before = project.snapshot()
    project.hone("rewrite", "-i")
    project.hone("revert", "a.c")
    assert project.read("a.c") == sample("sum.c")
    assert paths_taken(project.trace("sub/b.c")) == BOTH_PATHS
    project.hone("revert", "sub/b.c")
    assert project.snapshot() == before


def test_a_users_file_with_the_helpers_name_is_kept(pending):
    pending.write("hone_guard.h", "int mine;\n")
    before = pending.snapshot()
    assert "--inline-helpers" in pending.hone("rewrite", "-i", status=2).stderr
    assert pending.snapshot() == before


def test_only_the_named_file_is_rewritten(pending):
    pending.add("other.c", sample("sum.c"))
    pending.hone("rewrite", "-i", "other.c")
    assert pending.read("sum.c") == sample("sum.c") != pending.read("other.c")


def test_revert_parses_nothing(rewritten):
    (rewritten.root / "compile_commands.json").unlink()
    rewritten.replace("sum.c", "int main", "no longer C")
    rewritten.hone("revert")
    assert rewritten.snapshot() == {
        "sum.c": sample("sum.c").replace("int main", "no longer C").encode()
    }


def test_revert_in_a_nested_project_ignores_the_outer_database(pending):
    pending.run("rm", "-rf", ".git")
    pending.write("inner/sum.c", sample("sum.c"))
    inside = ["env", "--chdir=inner", HONE]
    pending.run(*inside, "rewrite", "-i", "sum.c", "--", "gcc")
    assert "hone_guard.h" in pending.read("inner/sum.c")
    pending.run(*inside, "revert")
    assert pending.read("inner/sum.c") == sample("sum.c")
