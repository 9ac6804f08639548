"""Functions that are defined in headers, which several units compile."""

from project import paths_taken

HEADER = """\
#ifndef ADD_H
#define ADD_H
static inline void add(int n, const ELEMENT *in, ELEMENT *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}
#endif
"""
USER = '#include "add.h"\nvoid {}(int n, ELEMENT *p) {{ add(n, p, p + 4); }}\n'
MAIN = """\
void one(int, int *), two(int, int *);
int main(void) {
  int p[5] = {1, 2, 3, 4, 5};
  one(4, p);
  two(5, p);
  return p[4] != 50;
}
"""


def test_a_header_is_rewritten_once_and_stands_alone(project):
    flags = ["-Iinclude", "-DELEMENT=int"]
    project.write("include/add.h", HEADER)
    for name in "one", "two":
        project.add(f"{name}.c", USER.format(name), *flags)
    project.add("main.c", MAIN)
    before = project.snapshot()
    project.hone("rewrite", "-i")
    after = project.snapshot()
    assert [name for name in after if after[name] != before.get(name)] == ["include/add.h"]
    run = project.trace("main.c", "one.c", "two.c", *flags, "-Wall", "-Wextra", "-Werror")
    assert paths_taken(run) == {"add": ["fast", "original"]}
    assert project.check() == {"add": "current"}
    project.hone("revert")
    assert project.snapshot() == before


def test_inline_and_shared_helpers_meet_in_one_unit(project):
    project.write("add.h", HEADER)
    own = "void twice(int n, const int *in, int *out) { add(n, in, out); add(n, in, out); }\n"
    project.add("one.c", '#include "add.h"\n' + own, "-DELEMENT=int")
    project.hone("rewrite", "-i", "--all")
    assert project.check() == {"add": "current", "twice": "current"}
    project.build("one.c", "-c", "-DELEMENT=int", "-Wall", "-Wextra", "-Werror")


def test_units_that_need_different_guards_get_none(project):
    project.write("add.h", HEADER.replace("in[i]", "in[INDEX]"))
    project.add("one.c", USER.format("one"), "-DELEMENT=int", "-DINDEX=i")
    project.add("two.c", USER.format("two"), "-DELEMENT=int", "-DINDEX=n-i")
    assert project.check() == {"add": "declined:units-disagree"}


def test_a_header_outside_the_project_is_left_alone(project):
    (project.outside / "add.h").write_text(HEADER)
    project.add("one.c", USER.format("one"), "-I..", "-DELEMENT=int")
    assert project.check() == {"add": "declined:outside-project"}
    project.hone("rewrite", "-i")
    assert (project.outside / "add.h").read_text() == HEADER
