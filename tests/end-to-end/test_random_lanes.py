"""Random nests compute the same bits with their iterations side by side.

HONE_SEEDS=100:200 selects other programs.
"""

import json
import os

import pytest

from random_lanes import program

SEEDS = range(*map(int, os.environ.get("HONE_SEEDS", "0:2").split(":")))
NESTS = 40


@pytest.mark.parametrize("seed", SEEDS)
def test_lanes_keep_the_results(project, seed):
    project.add("a.c", program(seed, NESTS), "-ffp-contract=off")
    project.build("a.c", "-O0")
    expected = project.execute().stdout

    report = project.outside / "report.json"
    project.hone("rewrite", "-i", "--all", "--only", "restrict", "--report", report)
    benefits = [each.get("benefit", {}) for each in json.loads(report.read_text())["candidates"]]
    assert 0 < sum("loops_interleaved" in each for each in benefits) < NESTS

    project.build("a.c", "-O1", "-Wall", "-Wextra", "-Werror", "-ffp-contract=off",
                  "-DHONE_ALWAYS", compiler=["gcc", "clang-22"][seed % 2])
    assert project.execute().stdout == expected
