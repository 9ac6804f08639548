"""The alias tree against the addresses that programs really touch."""

import json
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import pytest

from project import Project
from random_accesses import generate

Route = tuple[int, ...]  # Which child to take at each level.


def accesses(node: dict[str, Any], route: Route) -> Iterator[tuple[int, int, Route]]:
    for location in node["locations"]:
        for access in location["accesses"]:
            yield access["line"], access["column"], route
    for number, child in enumerate(node["children"]):
        yield from accesses(child, (*route, number))


def on_one_path(a: Route, b: Route) -> bool:
    return a[:len(b)] == b[:len(a)]


@pytest.mark.parametrize("seed", [1, 2])
def test_what_overlaps_at_run_time_lies_on_one_path(project: Project, seed: int) -> None:
    program = generate(seed, functions=400, calls=4)
    project.add("plain.c", program.plain)
    report = json.loads(project.hone("analyze", "--format", "json").stdout)
    routes = {
        line: route
        for function in report["functions"]
        for line, column, route in accesses(function["alias_tree"], ())
        if program.columns.get(line) == column
    }
    assert routes.keys() == program.columns.keys()

    project.write("logging.c", program.logging)
    project.build("logging.c", "-O0", compiler="clang-22")
    lines = program.plain.splitlines()
    met, separated = set(), set()
    for call in project.execute().stdout.split("call\n"):
        log = sorted({tuple(map(int, each.split())) for each in call.splitlines()})
        for (a, a_start, a_size), (b, b_start, b_size) in combinations(log, 2):
            overlap = a_start < b_start + b_size and b_start < a_start + a_size
            if not on_one_path(routes[a], routes[b]):
                assert not overlap, f"lines {a} to {b}:\n" + "\n".join(lines[a - 1:b])
                separated.add((a, b))
            elif overlap and lines[a - 1] != lines[b - 1]:
                met.add((a, b))
    # Neither programs that never overlap nor a tree of one node would do.
    assert len(met) > 100 and len(separated) > 1000
