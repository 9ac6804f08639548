"""A rewritten region leaves the same memory, and touches nothing that the original did not.

HONE_SEEDS=FIRST:LAST tries other regions than the usual 120.
"""

import os

from project import paths_taken, sample
from random_regions import REACH, Region

SEEDS = range(*map(int, os.environ.get("HONE_SEEDS", "0:120").split(":")))
TRACED = ["-fsanitize-coverage=func,trace-loads,trace-stores", "-fno-sanitize-link-runtime"]


def run_traced(project, *flags):
    project.build("a.c", "-O0", "-w", *TRACED, *flags, compiler="clang-22")
    return project.execute()


def test_random_regions(project):
    source = f"#define REACH {REACH}\n#define AT(array, index) array[index]\n"
    for seed in SEEDS:
        region = Region(seed)
        source += f"void f{seed}(int n, int m, unsigned *a, unsigned *b, unsigned *c) {{\n"
        source += f"#pragma {region.directive}\n{region.body}}}\n"
    calls = "".join(f'exercise("f{seed}", f{seed});\n' for seed in SEEDS)
    project.add("a.c", f"{source}{sample('touched.h')}int main(void) {{\n{calls}}}\n", "-fopenacc")
    before = run_traced(project).stdout.splitlines()

    project.hone("rewrite", "-i", "--all", "--only", "scalars")
    after = run_traced(project, "-DHONE_TRACE")
    for old, new in zip(before, after.stdout.splitlines(), strict=True):
        (old_result, old_loads), (new_result, new_loads) = old.rsplit("|", 1), new.rsplit("|", 1)
        assert new_result == old_result
        assert set(new_loads.split()) <= set(old_loads.split()), old_result
    assert sum("fast" in paths for paths in paths_taken(after).values()) > len(SEEDS) / 3
    # GCC is strict about the loops that `acc loop seq` may stand on.
    project.run("gcc", "-fopenacc", "-fsyntax-only", "a.c")
