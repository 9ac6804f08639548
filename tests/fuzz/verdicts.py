"""Holds what `hone analyze` says of each loop to the accesses that it makes at run time."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .program import Find, Outcome, Program
from .tools import HARNESS, Workshop

# An access is a use (r, w, or + for an update) and a cell, which is a variable and an offset.
Accesses = list[tuple[str, str]]
CLAUSES = ("private", "firstprivate", "lastprivate", "reduction")
SANITIZED = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]


def _executions_in(events: list[str]) -> Iterator[tuple[int, list[Accesses], Accesses]]:
    """For each time that a loop runs: its number, its iterations, and all that follows."""
    accesses: Accesses = []
    open_loops: list[list[int]] = []
    done = []
    for event in events:
        if event[0] == "(":
            open_loops.append([])
        elif event[0] == ";":
            open_loops[-1].append(len(accesses))
        elif event[0] == ")":
            done.append((int(event[1:]), [*open_loops.pop(), len(accesses)]))
        else:
            accesses.append((event[0], event[1:]))
    for number, marks in done:
        yield number, [accesses[a:b] for a, b in zip(marks, marks[1:])], accesses[marks[-1]:]


def _exposed_in(accesses: Accesses) -> set[str]:
    first_uses = {cell: use for use, cell in reversed(accesses)}
    return {cell for cell, use in first_uses.items() if use != "w"}


def _faults_of(loop: dict[str, Any], iterations: list[Accesses], after: Accesses) -> Iterator[str]:
    users, writers, exposers = (defaultdict[str, set[int]](set) for _ in range(3))
    uses = defaultdict(set)
    for number, accesses in enumerate(iterations):
        for use, cell in accesses:
            users[cell].add(number)
            uses[cell[0]].add(use)
            if use != "r":
                writers[cell].add(number)
        for cell in _exposed_in(accesses):
            exposers[cell].add(number)
    live, last = _exposed_in(after), len(iterations) - 1
    # `q` points into the same array as `p`.
    excuses = loop["induction"] + ([] if loop["parallel"] else loop["dependences"])
    blamed = {each["name"].replace("q", "p") for each in excuses}
    reduced = {each["name"] for each in loop["reduction"]}
    first, kept = set(loop["firstprivate"]), set(loop["lastprivate"])
    for cell in set(users) | live:
        name = cell[0]
        if name in reduced:
            if uses[name] - {"+"}:
                yield f"{name} is no reduction"
        elif name in first | kept | set(loop["private"]):
            if exposers[cell] and (name not in first or writers[cell] - exposers[cell]):
                yield f"{cell} is read before it is written"
            if len(exposers[cell]) > 1 and writers[cell]:
                yield f"{cell} is carried"
            # After an early exit, no iteration is known to be the last.
            if cell not in live or loop["obstacles"] or not iterations:
                continue
            if name not in kept and writers[cell]:
                yield f"{cell} is read after the loop"
            if name in kept and last not in writers[cell] and (writers[cell] or name not in first):
                yield f"{cell} is not written by the last iteration"
        elif name not in blamed and writers[cell] and len(users[cell]) > 1:
            yield f"iterations conflict on {cell}"


def _analyse(shop: Workshop, source: str) -> dict[tuple[str, int], dict[str, Any]]:
    (shop.folder / "nests.c").write_text(source)
    report = shop.run("hone analyze", shop.hone, "analyze", "--no-cache", "--format", "json",
                      "-j1", "nests.c", "--", "gcc", "-O2")
    (shop.folder / "report.json").write_text(report)
    lines, loops = source.splitlines(), {}
    for loop in json.loads(report)["loops"]:
        if loop["file"] == "nests.c":
            number = re.findall(r"\d+", lines[loop["line"] - 1])[0]
            loops[loop["function"], int(number)] = loop
    return loops


def judge(shop: Workshop, programs: list[Program]) -> dict[str, Outcome]:
    """`fast` says that a parallel loop repeated, and `original` that a serial one did."""
    shutil.copy(HARNESS / "trace.h", shop.folder)
    loops = _analyse(shop, '#include "trace.h"\n' + "".join(each.text for each in programs))
    runs = "".join(f'  run("{each.name}", {each.name});\n' for each in programs)
    (shop.folder / "main.c").write_text(
        f'#define TRACE\n#include "nests.c"\nint main(void) {{\n{runs}}}\n'
    )
    shop.run("building the trace", "clang-22", "-O0", "-w", *SANITIZED, "main.c", "-o", "traced")

    outcomes = {each.name: Outcome() for each in programs}
    for name, *events in map(str.split, shop.run("the trace", "./traced").splitlines()):
        if "." not in events:
            continue
        outcome = outcomes[name]
        outcome.calls += 1
        for number, iterations, after in _executions_in(events[:-1]):
            loop = loops[name, number]
            if any(each["code"] == "unknown" for each in loop["obstacles"]):
                continue
            for fault in sorted(_faults_of(loop, iterations, after))[:1]:
                outcome.finds = [Find("a verdict is wrong", f"loop {number}: {fault}")]
            if len(iterations) > 1:
                outcome.fast |= loop["parallel"]
                outcome.original |= not loop["parallel"]
                outcome.exercised |= {each for each in CLAUSES if loop["parallel"] and loop[each]}
    return outcomes
