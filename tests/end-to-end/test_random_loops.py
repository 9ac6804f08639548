"""No guard accepts a pointer to an element that its function reads.

HONE_SEEDS=FIRST:LAST tries other functions than the usual 200.
"""

import os
import re

from project import sample
from random_loops import Function

SEEDS = range(*map(int, os.environ.get("HONE_SEEDS", "0:200").split(":")))


def test_guards_of_random_loops_see_every_overlap(project):
    functions = {f"f{seed}": Function(seed) for seed in SEEDS}
    source = "#define TICK\n#define READ(index) (*out += in[index])\n"
    for name, each in functions.items():
        source += f"void {name}({each.parameters}, const unsigned *in, unsigned *out) {{\n"
        source += f"  *out = 0; {each.body}\n}}\n"
    project.add("loops.c", source)
    project.hone("rewrite", "-i", "--all")
    guards = dict(re.findall(r'HONE_CHOOSE\("(\w+)",\s*(\w+\(.*?\))', project.read("loops.c")))
    assert len(guards) > len(functions) / 4

    judge = '#include "loops.c"\n#undef TICK\n#undef READ\n' + sample("oracle.h")
    judge += "#define TICK tick()\n#define READ(index) record(index)\n"
    for name, call in guards.items():
        each, given = functions[name], "long a, long b, long c"
        judge += f"""
            static void {name}_run({each.parameters}) {{ {each.body} }}
            static void {name}_twin({given}) {{ {name}_run(a, b, c); }}
            static int {name}_ask({given}, const unsigned *in, unsigned *out) {{ return {call}; }}
        """
    calls = "".join(f'judge("{name}", {name}_twin, {name}_ask);\n' for name in guards)
    project.write("judge.c", f"{judge}int main(void) {{\n{calls}}}\n")
    traps = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
    project.build("judge.c", "-O0", "-w", *traps, compiler="clang-22")
    assert project.execute().stdout == ""
