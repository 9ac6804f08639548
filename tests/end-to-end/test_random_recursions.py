"""A rewritten recursion leaves the same memory and result, from any entry and with any overlap.

HONE_SEEDS=FIRST:LAST tries other recursions than the usual 60.
"""

import os

from project import paths_taken
from random_recursions import Recursion

SEEDS = range(*map(int, os.environ.get("HONE_SEEDS", "0:60").split(":")))
DRIVER = """#include <stdio.h>
static unsigned pool[3000];
#define EXERCISE(f, keep)                                                \\
  for (unsigned t = 0; t < 40; t++) {                                    \\
    unsigned hash = 0, result = 0;                                       \\
    for (unsigned at = 0; at < 3000; at++)                               \\
      pool[at] = at * 2654435761u >> 7;                                  \\
    keep f(t % 8, t * 5 % 7, pool + 300, pool + (t % 3 ? 1700 : 290 + t), \\
           t % 5 == 4, t % 7 == 6 ? 2 : 0);                              \\
    for (unsigned at = 0; at < 3000; at++)                               \\
      hash = hash * 31 + pool[at];                                       \\
    printf(#f " %u %u %u\\n", t, hash, result);                           \\
  }
"""


def test_random_recursions(project):
    recursions = [Recursion(seed) for seed in SEEDS]
    calls = "".join(
        f"EXERCISE({each.name}, {'' if each.source.startswith('void') else 'result ='})\n"
        for each in recursions
    )
    sources = "".join(each.source for each in recursions)
    project.add("a.c", f"#define ROW 24\n{sources}{DRIVER}int main(void) {{\n{calls}}}\n")
    project.build("a.c", "-O0")
    before = project.execute().stdout.splitlines()

    project.hone("rewrite", "-i", "--all", "--only", "recursion")
    after = project.trace("a.c", "-O1", "-fsanitize=undefined", "-fno-sanitize-recover")
    for old, new in zip(before, after.stdout.splitlines(), strict=True):
        assert new == old
    assert sum("fast" in paths for paths in paths_taken(after).values()) > len(SEEDS) / 2
