"""Other people's code is left alone unless it is named."""

import pytest

from project import HONE


def adder(name):
    return (f"void {name}(int n, const int *in, int *out) {{\n"
            "  for (int i = 0; i < n; i++)\n    *out += in[i];\n}\n")


@pytest.fixture
def mixed(project):
    project.write("third_party/tiny/tiny.h", adder("in_header"))
    project.add("own.c", '#include "third_party/tiny/tiny.h"\n' + adder("own"))
    project.add("third_party/zip/zip.c", adder("zip") + adder("unzip"))
    project.add("libs/sub/sub.c", adder("sub"))
    project.write("libs/sub/.git", "gitdir: ../../.git/modules/sub\n")
    return project


def test_it_is_neither_rewritten_nor_counted(mixed):
    mixed.add("vendor/broken.c", "this is not C")
    assert mixed.check(status=1) == {"own": "rewritten"}
    assert mixed.check(".", "--include=*.c", status=1) == {"own": "rewritten"}
    assert "unless you name it: libs/sub, third_party, vendor" in mixed.hone("rewrite").stderr


@pytest.mark.parametrize("naming, names", [
    ("third_party/zip", {"zip", "unzip"}), ("libs/sub/sub.c", {"sub"}),
    ("third_party/tiny/tiny.h", {"in_header"}), ("--include=libs/sub", {"sub"}),
    ("--include=**/sub/*", {"sub"}),
    ("--include=third_party/zip/*.c", {"zip", "unzip"}),
])
def test_naming_it_includes_it(mixed, naming, names):
    assert mixed.check(naming, status=1) == dict.fromkeys(names, "rewritten")


def test_its_generated_code_is_still_checked_and_reverted(mixed):
    before = mixed.snapshot()
    mixed.hone("rewrite", "-i", "third_party/zip", "--function=zip")
    assert mixed.check(status=1) == {"own": "rewritten", "zip": "current"}
    mixed.replace("third_party/zip/zip.c", "*out += in", "*out -= in")
    assert mixed.check("--stale-only", status=1)["zip"] == "stale:source-changed"
    mixed.replace("third_party/zip/zip.c", "*out -= in", "*out += in")
    mixed.hone("revert")
    assert mixed.snapshot() == before


def test_the_launcher_leaves_it_alone(mixed):
    def has_version(source):
        mixed.run(HONE, "launch", "gcc", "-O2", "-S", "-o", "out.s", source)
        return "_restrict" in mixed.read("out.s")

    assert has_version("own.c") and not has_version("third_party/zip/zip.c")
