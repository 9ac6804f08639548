"""Counts the loads and stores of global memory that PTX keeps in loops."""

import re
from typing import NamedTuple


class Accesses(NamedTuple):
    loads: int
    stores: int


def _successors(statements: list[str]) -> list[list[int]]:
    labels = {text[:-1]: at for at, text in enumerate(statements) if text.endswith(":")}
    graph = []
    for at, text in enumerate(statements):
        branch = re.search(r"\bbra(?:\.uni)?\s+(\S+);", text)
        leaves = re.match(r"(bra|ret|exit)\b", text) or at + 1 == len(statements)
        graph.append(([labels[branch[1]]] if branch else []) + ([] if leaves else [at + 1]))
    return graph


def _reached(graph: list[list[int]], start: int, within: set[int]) -> set[int]:
    """The nodes at the end of a path of one edge or more."""
    reached: set[int] = set()
    pending = [start]
    while pending:
        fresh = within.intersection(graph[pending.pop()]) - reached
        reached |= fresh
        pending += fresh
    return reached


def _loops(graph: list[list[int]], nodes: set[int]) -> set[frozenset[int]]:
    """The outermost loops among the nodes, which are their strongly connected parts.

    A backward branch alone is no sign of a loop, since nvcc moves blocks out of line.
    """
    reached = {node: _reached(graph, node, nodes) for node in nodes}
    return {frozenset(other for other in reached[node] if node in reached[other])
            for node in nodes if node in reached[node]}


def _nests(graph: list[list[int]], loop: frozenset[int]) -> list[frozenset[int]]:
    """For each innermost loop, its nodes and those that the loops around it have to themselves."""
    entries = {to for at, targets in enumerate(graph) if at not in loop for to in targets}
    inner = _loops(graph, set(loop - ((entries & loop) or {min(loop)})))
    own = loop.difference(*inner)
    return [own | nest for each in inner for nest in _nests(graph, each)] or [own]


def _accesses(statements: list[str]) -> Accesses:
    counts = {"ld": 0, "st": 0}
    for kind, lanes in re.findall(r"\b(ld|st)\.global(?:\S*\.v(\d))?", "\n".join(statements)):
        counts[kind] += int(lanes or 1)
    return Accesses(counts["ld"], counts["st"])


def _heaviest(body: str) -> Accesses:
    statements = [line.strip() for line in body.splitlines()]
    graph = _successors(statements)
    loops = _loops(graph, set(range(len(statements))))
    counts = [_accesses([statements[at] for at in nest])
              for loop in loops for nest in _nests(graph, loop)]
    return max(sorted(counts), key=sum, default=Accesses(0, 0))


def accesses_in_loops(ptx: str) -> dict[str, Accesses]:
    """By kernel, those of its heaviest nest. A vector counts once for each lane.

    A sum over all loops would count twice what nvcc splits in two or compiles in two versions.
    """
    entries = re.findall(r"\.entry (\w+).*?^\{$(.*?)^\}$", ptx, re.M | re.S)
    return {name: _heaviest(body) for name, body in entries}
