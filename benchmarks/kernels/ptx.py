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


def _loops(graph: list[list[int]], nodes: set[int]) -> list[set[int]]:
    """The strongly connected parts, and those that remain in each without its entries.

    A backward branch alone is no sign of a loop, since nvcc moves blocks out of line.
    """
    reached = {node: _reached(graph, node, nodes) for node in nodes}
    parts = {frozenset(other for other in reached[node] if node in reached[other])
             for node in nodes if node in reached[node]}
    loops = []
    for part in parts:
        entries = {to for at, targets in enumerate(graph) if at not in part for to in targets}
        loops += [set(part), *_loops(graph, set(part - ((entries & part) or {min(part)})))]
    return loops


def _count(body: str) -> Accesses:
    statements = [line.strip() for line in body.splitlines()]
    counts = {"ld": 0, "st": 0}
    for loop in _loops(_successors(statements), set(range(len(statements)))):
        for at in loop:
            if access := re.search(r"\b(ld|st)\.global(?:\S*\.v(\d))?", statements[at]):
                counts[access[1]] += int(access[2] or 1)
    return Accesses(counts["ld"], counts["st"])


def accesses_in_loops(ptx: str) -> dict[str, Accesses]:
    """By kernel. An access counts once for each loop around it, and a vector once per lane."""
    entries = re.findall(r"\.entry (\w+).*?^\{$(.*?)^\}$", ptx, re.M | re.S)
    return {name: _count(body) for name, body in entries}
