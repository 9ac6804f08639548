"""Aiming at one place, leaving places out, and the configuration file."""

import pytest

from project import HONE, sample


def function(name):
    return (
        f"void {name}(int n, const int *in, int *out) {{\n"
        "  for (int i = 0; i < n; i++)\n    *out += in[i];\n}\n"
    )


@pytest.fixture
def tree(project):
    project.write("src/inline.h", "static inline " + function("shared"))
    project.add("src/a.c", function("first") + function("second") + '#include "inline.h"\n'
                "void *address(void) { return (void *)shared; }\n")
    project.add("extras/lib/b.c", function("foreign"))
    return project


def pending_in(project, *arguments):
    found = project.check(*arguments, status=1)
    return {name for name, verdict in found.items() if verdict == "rewritten"}


@pytest.mark.parametrize(
    "arguments, names",
    [
        ("src/a.c:1", "first"),
        ("src/a.c:7:3", "second"),
        ("--function second --function foreign", "second foreign"),
        ("src/inline.h", "shared"),
        ("extras", "foreign"),
        ("--exclude extras", "first second shared"),
        ("--exclude *.h --include src", "first second"),
        ("--include extras/**/*.c", "foreign"),
        ("--skip first --skip extras/lib/b.c:foreign --skip extras/lib/b.c:shared",
         "second shared"),
    ],
)
def test_only_what_is_asked_for_is_rewritten(tree, arguments, names):
    assert pending_in(tree, *arguments.split()) == set(names.split())
    tree.hone("rewrite", "-i", *arguments.split())
    done = {name for name, verdict in tree.check(status=1).items() if verdict == "current"}
    assert done == set(names.split())


@pytest.mark.parametrize(
    "aim, complaint",
    [("src/a.c:10", "no candidate is at line 10"), ("--function=secnod", "did you mean 'second'")],
)
def test_an_aim_that_hits_nothing_is_an_error(tree, aim, complaint):
    assert complaint in tree.hone("rewrite", aim, status=2).stderr


def test_one_function_is_reverted(tree):
    tree.hone("rewrite", "-i")
    tree.hone("revert", "--function", "second")
    assert pending_in(tree) == {"second"}


@pytest.mark.parametrize(
    "old, new",
    [
        ("void second", "// hone: skip\nvoid second"),
        ("void second", "/* hone: skip, it is cold */ void second"),
        ("second(int n, const int *in, int *out) {\n  for (int i = 0; i < n; i++)\n    *out",
         "second(int n, const int *in, int *out) { // hone: skip\n for (int i = 0; i < n; i++)\n"
         " *out"),
    ],
)
def test_the_comment_suppresses_one_function(tree, old, new):
    tree.replace("src/a.c", old, new)
    found = tree.check("src/a.c", status=1)
    assert (found["first"], found["second"]) == ("rewritten", "declined:suppressed")


@pytest.mark.parametrize("comment", ["// hone: skp", "/* hone:ignore */", "// hone: Skip"])
def test_a_misspelt_suppression_is_pointed_out(rewritten, comment):
    assert "no effect" not in rewritten.hone("check").stderr
    text = rewritten.read("sum.c") + comment + "\n"
    rewritten.write("sum.c", text)
    warning = f"sum.c:{text.count(chr(10))}:1: warning: this comment has no effect"
    assert warning in rewritten.hone("check").stderr


@pytest.mark.parametrize(
    "name, warning",
    [
        ("secnod", "no candidate has that name; did you mean 'second'?"),
        ("src/a.c:foreign", "no candidate has that name in this file"),
    ],
)
def test_a_skipped_name_that_nothing_has_is_pointed_out(tree, name, warning):
    assert warning in tree.hone("check", "--skip", name, status=1).stderr


def test_skipped_names_that_exist_get_no_warning(tree):
    tree.write(".hone.yaml", "skip: [foreign, src/a.c:first]\n")
    for operands in ([], ["src/a.c"]):
        assert "'skip' lists" not in tree.hone("check", *operands, status=1).stderr


def test_a_suppressed_rewrite_is_taken_out(rewritten):
    rewritten.replace("sum.c", "void accumulate(", "void accumulate( // hone: skip\n")
    assert rewritten.check(status=1) == {"accumulate": "stale:suppressed"}
    rewritten.hone("rewrite", "-i")
    assert rewritten.read("sum.c").replace(" // hone: skip\n", "") == sample("sum.c")


def test_the_configuration_is_found_from_below(tree):
    tree.write(".hone.yaml", "# Ours.\nexclude: [extras]\nskip:\n  - src/a.c:first\n")
    done = tree.run("env", "-C", "src", HONE, "check", status=1)
    assert done.stderr.startswith("hone: 2 to rewrite, 1 declined (1 suppressed")
    assert pending_in(tree, "--no-config") == {"first", "second", "shared", "foreign"}


def test_the_configuration_names_the_database_and_the_root(project):
    project.add("part/sum.c", sample("sum.c"))
    (project.root / "compile_commands.json").rename(project.outside / "compile_commands.json")
    project.write("part/.hone.yaml", "database: ../..\n")
    project.hone("rewrite", "-i", "part/sum.c")
    assert (project.root / "part/hone_guard.h").exists()


def test_the_command_line_overrides_the_configuration(pending):
    pending.write(".hone.yaml", "only: [scalars]\n")
    assert pending.check() == {}
    assert pending_in(pending, "--only=restrict") == {"accumulate"}


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("exact: true\nexlude: [a]\n", "yaml:2: unknown key 'exlude'; did you mean 'exclude'"),
        ("query-driver: /bin/*\n", "unknown key"),
        ("exact: maybe\n", "not true or false"),
        ("registers: [1, 2]\n", "takes one value"),
        ("only: [restirct]\n", "is no rewrite"),
        ("all: true\nall: false\n", "set twice"),
        ("exclude: [*.h]\n", "put quotes around"),
        ("- exact\n", "key: value"),
        ('skip: ["open\n', ".hone.yaml:"),
    ],
)
def test_a_faulty_configuration_stops_the_run(pending, text, complaint):
    pending.write(".hone.yaml", text)
    before = pending.snapshot()
    assert complaint in pending.hone("rewrite", "-i", status=2).stderr
    assert pending.snapshot() == before


def test_a_configuration_from_windows(pending):
    pending.write(".hone.yaml", b"\xef\xbb\xbfexact: true\r\nskip:\r\n  - accumulate\r\n")
    assert pending.check() == {"accumulate": "declined:suppressed"}


def test_generated_code_that_the_configuration_hides_gets_a_warning(rewritten):
    rewritten.write(".hone.yaml", "exclude: [sum.c]\n")
    assert "leave unchecked" in rewritten.hone("check").stderr


@pytest.mark.parametrize("name, saved", [
    (".hone.yaml", b"# Jos\xe9\nskip: accumulate\n"), (".hone.yml", b"skip: accumulate\n"),
    (".hone.yaml", b"skip: other, accumulate\n"), (".hone.yaml", b"exclude: b.c,sum.c\n"),
])
def test_a_configuration_as_people_save_it(pending, name, saved):
    pending.write(name, saved)
    assert "rewritten" not in pending.check().values()


@pytest.mark.parametrize("saved, complaint", [
    (b"exclude: caf\xe9.c\n", ":1: this value is not UTF-8"),
    ("skip: accumulate\n".encode("utf-16"), "UTF-16"),
])
def test_a_configuration_in_another_encoding(pending, saved, complaint):
    pending.write(".hone.yaml", saved)
    assert complaint in pending.hone("check", status=2).stderr


def test_two_configurations_are_an_error(pending):
    pending.write(".hone.yaml", "")
    pending.write(".hone.yml", "")
    assert "keep one" in pending.hone("check", status=2).stderr
