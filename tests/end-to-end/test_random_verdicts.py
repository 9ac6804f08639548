"""What analyze says of random loop nests holds for the accesses that they make.

HONE_SEEDS=FIRST:LAST tries other functions than the usual 200.
"""

import json
import os
import re
from collections import Counter, defaultdict

from project import sample
from random_nests import Nest

SEEDS = range(*map(int, os.environ.get("HONE_SEEDS", "0:200").split(":")))


def executions_in(events):
    """For each time that a loop runs: its number, its iterations, and all that follows.

    An access is a use (r, w, or + for an update) and a cell, which is a variable and an offset.
    """
    accesses, open_loops, done = [], [], []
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


def exposed_in(accesses):
    first_uses = {cell: use for use, cell in reversed(accesses)}
    return {cell for cell, use in first_uses.items() if use != "w"}


def faults_of(loop, iterations, after):
    users, writers, exposers, uses = (defaultdict(set) for _ in range(4))
    for number, accesses in enumerate(iterations):
        for use, cell in accesses:
            users[cell].add(number)
            uses[cell[0]].add(use)
            if use != "r":
                writers[cell].add(number)
        for cell in exposed_in(accesses):
            exposers[cell].add(number)
    live, last = exposed_in(after), len(iterations) - 1
    # `q` points into the same array as `p`.
    blamed = {each["name"].replace("q", "p") for each in loop["dependences"] + loop["induction"]}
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


def test_verdicts_on_random_nests_hold_at_run_time(project):
    nests = {each.name: each for each in map(Nest, SEEDS)}
    source = '#include "trace.h"\n' + "".join(each.text for each in nests.values())
    project.write("trace.h", sample("trace.h"))
    project.add("nests.c", source)
    lines, loops = source.splitlines(), {}
    for loop in json.loads(project.hone("analyze", "--format", "json").stdout)["loops"]:
        if loop["file"] == "nests.c":
            number = re.match(r"ENTER\((\d+)", lines[loop["line"] - 1])[1]
            loops[loop["function"], int(number)] = loop

    calls = "".join(f'run("{name}", {name});\n' for name in nests)
    project.write("main.c", f'#define TRACE\n#include "nests.c"\nint main(void) {{\n{calls}}}\n')
    project.build("main.c", "-O0", "-w")
    faults, checked = {}, Counter()
    for name, *events in map(str.split, project.execute().stdout.splitlines()):
        for number, iterations, after in executions_in(events[:-1] if "." in events else []):
            loop = loops[name, number]
            if any(each["code"] == "unknown" for each in loop["obstacles"]):
                continue
            for fault in faults_of(loop, iterations, after):
                faults[name] = f"loop {number}: {fault}\n{nests[name].text}"
            if loop["parallel"] and len(iterations) > 1:
                checked.update(key for key, value in loop.items() if value)
    assert not faults, "\n".join(faults.values())
    assert all(checked[key] for key in ("private", "firstprivate", "lastprivate", "reduction"))
