"""The command line: help, explanations, ways to name the input, and mistakes."""

import pytest

from project import sample

PENDING = {"accumulate": "rewritten"}


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ("", "no command"),
        ("rewirte", "did you mean 'rewrite'?"),
        ("rewrite --exakt", "did you mean '--exact'?"),
        ("rewrite -DN=4", "compiler flags go after '--'"),
        ("check -i", "'check' does not take '-i'"),
        ("check --format xml", "'xml' is no format"),
        ("check --report", "'--report' needs a value"),
        ("rewrite -i --all=yes", "takes no value"),
        ("rewrite -i --only nothing", "'nothing' is no rewrite"),
        ("rewrite -i -j0", "not a positive number"),
        ("rewrite -i --timeout soon", "whole number of seconds"),
        ("rewrite -i --out-dir copy", "exclude each other"),
        ("rewrite -i sum.c -p . -- gcc", "exclude each other"),
        ("rewrite -i -- gcc", "need a FILE"),
        ("rewrite -i absent.c", "'absent.c' does not exist"),
        ("rewrite -i -p absent", "absent"),
        ("explain opaque-cal", "did you mean 'opaque-call'?"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(pending, arguments, complaint):
    before = pending.snapshot()
    done = pending.hone(*arguments.split(), status=2)
    assert complaint in done.stderr
    assert done.stdout == ""
    assert pending.snapshot() == before


@pytest.mark.parametrize(
    "command, own, foreign",
    [
        ("rewrite", "--out-dir", "--format"),
        ("check", "--format", "--force"),
        ("revert", "--force", "--all"),
        ("explain", "CODE", "--only"),
    ],
)
def test_help_lists_a_commands_own_options(project, command, own, foreign):
    assert f"\n  {command} " in project.hone("--help").stdout
    text = project.hone(command, "--help").stdout
    assert own in text and foreign not in text


def test_every_listed_code_is_explained(project):
    codes = project.hone("explain").stdout.split()
    assert "opaque-call" in codes
    for code in codes:
        title, meaning, *_ = project.hone("explain", code).stdout.split("\n\n")
        assert title == code and meaning.strip().endswith(".")
    assert "What to do: move the variable" in project.hone("explain", "static-local").stdout


@pytest.mark.parametrize("flags", [["-DLIMIT=n"], ["gcc", "-DLIMIT=n"], ["clang", "-DLIMIT=n"]])
def test_flags_stand_in_for_a_database(project, flags):
    project.write("sum.c", sample("sum.c").replace("i < n", "i < LIMIT"))
    assert project.check("sum.c", "--", *flags, status=1) == PENDING


@pytest.mark.parametrize("folder, options", [("build", []), ("out", ["-p", "out"])])
def test_the_database_is_found(pending, folder, options):
    (pending.root / folder).mkdir()
    (pending.root / "compile_commands.json").rename(pending.root / folder / "compile_commands.json")
    assert pending.check(*options, status=1) == PENDING


def test_a_missing_database_comes_with_advice(project):
    assert "name its folder with -p" in project.hone("check", status=2).stderr


def test_a_damaged_database_is_named(pending):
    pending.write("compile_commands.json", "[{")
    assert "compile_commands.json" in pending.hone("check", status=2).stderr


def test_a_file_that_the_database_lacks_is_an_error(pending):
    pending.write("other.c", sample("sum.c"))
    assert "no command for it" in pending.hone("check", "other.c", status=2).stderr
