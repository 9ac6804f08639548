"""Rewrites a file of programs, and compares each call before and after."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .builds import FAST, ORIGINAL, RACY, Builds, Result, lines_by_program
from .families import Family, Style
from .program import Failure, Find, Outcome, Program, Severity
from .source import source_of
from .tools import HARNESS, Workshop

VALUES, APART = 9, "16384 49152 81920"  # The middle of each zone; see harness/harness.h.
GLOBAL = "98304:98816"  # The bytes of the global array.


@dataclass(frozen=True)
class Call:
    line: str
    shared: int  # A bit for each pointer that reaches a written byte which another reaches too.
    is_racy: bool


def _probe(shop: Workshop, executable: str, family: Family,
           programs: list[Program]) -> dict[str, list[Call]]:
    rows = [(each.name, *values, *[0] * (VALUES - len(values)), APART)
            for each in programs for values in each.arguments]
    (shop.folder / "candidates").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    lines = lines_by_program(shop.run("the probe", executable, "probe", str(family.calls),
                                      str(family.budget), given="candidates"))
    calls = {}
    for each in programs:
        found = [Call(line, int(line.split()[-2]), line[-1] == "1") for line in lines[each.name]]
        # A launch that races has no result to compare, but its guard must still see the overlap.
        calls[each.name] = [call for call in found if not call.is_racy or family.name == "kernels"]
    kept = [call.line + "\n" for own in calls.values() for call in own]
    (shop.folder / "calls").write_text("".join(kept))
    return calls


def _rewrite(shop: Workshop, family: Family, style: Style,
             programs: list[Program]) -> dict[str, set[str]]:
    """Makes after.c from before.c, and checks that revert undoes it.

    Gives for each rewritten program the names of its rewrites and of their benefits.
    """
    before, after = (shop.folder / (stem + style.suffix) for stem in ("before", "after"))
    compiler = {".c": "gcc", ".cpp": "g++", ".cu": "nvcc"}[style.suffix]
    selection = [f"--function={each.name}{family.only}" for each in programs if family.only]

    def hone(*arguments: str) -> None:
        shop.run(f"hone {arguments[0]}", shop.hone, *arguments, after.name, "--no-cache",
                 *style.options, *selection, "--", compiler, "-O2", *family.flags)

    shop.run("copying", "cp", before.name, after.name)
    hone("rewrite", "-i", "--report", "report.json")
    if style.is_checked:
        hone("check")

    copy = shop.folder / "reverted"
    copy.mkdir()
    for path in [after, *shop.folder.glob("hone_guard.h")]:
        shutil.copy(path, copy)
    shop.run("hone revert", "env", "-C", copy.name, shop.hone, "revert", after.name)
    if [each.read_bytes() for each in copy.iterdir()] != [before.read_bytes()]:
        raise Failure("revert leaves other bytes", f"see {copy.name}/", Severity.MISMATCH)

    rewritten: dict[str, set[str]] = {}
    for each in json.loads((shop.folder / "report.json").read_text())["candidates"]:
        if each["status"] == "rewritten":
            gains = [name for name, count in each["benefit"].items() if count]
            rewritten.setdefault(each["name"].split("_")[0], set()).update([each["rewrite"]], gains)
    return rewritten


def _qualified(source: str) -> dict[str, int]:
    """For each restrict clone, a bit for each pointer that it qualifies."""
    clones = re.findall(r"\b(f\d+)_restrict\(([^{;]*)\{", source)
    return {
        name: sum(1 << k for k, each in enumerate("abc")
                  if re.search(rf"__restrict__\s+(p_)?{each}\b", parameters))
        for name, parameters in clones
    }


def _bytes_in(runs: str) -> set[int]:
    return {at for run in runs.split() for at in range(*map(int, run.split(":")))}


def _differences(call: Call, old: Result, new: Result, qualified: int) -> Iterator[str]:
    if new.flags & FAST and call.shared & qualified:
        yield "the guard accepts an overlap"
    if call.is_racy:
        return
    if new.hash != old.hash:
        yield "the result differs"
    if new.flags & RACY:
        yield "threads race"
    # A guard may read a global variable that bounds a subscript, also where no loop is entered.
    if new.loaded != old.loaded and _bytes_in(new.loaded) - _bytes_in(f"{old.loaded} {GLOBAL}"):
        yield "it loads other bytes"
    if new.stored != old.stored and _bytes_in(new.stored) - _bytes_in(old.stored):
        yield "it stores other bytes"


def _compare(what: str, calls: list[Call], old: list[Result], new: list[Result],
             qualified: int = 0) -> Iterator[Find]:
    for call, was, now in zip(calls, old, new):
        for difference in _differences(call, was, now, qualified):
            yield Find(f"{what}: {difference}", call.line)
            return
    if len(new) < len(calls):
        yield Find(f"{what}: it dies", calls[len(new)].line, Severity.CRASH)


def judge(shop: Workshop, family: Family, style: Style,
          programs: list[Program]) -> dict[str, Outcome]:
    for header in ("program.h", "threads.h")[:1 + (style.suffix == ".cu")]:
        shutil.copy(HARNESS / header, shop.folder)
    text = source_of(programs, style.suffix == ".cu")
    (shop.folder / f"before{style.suffix}").write_text(text, newline=style.line_end)
    builds = Builds(shop, family, style)
    calls = _probe(shop, builds.executable("before", "traced"), family, programs)
    rewritten = _rewrite(shop, family, style, programs)
    qualified = _qualified((shop.folder / f"after{style.suffix}").read_text())
    outcomes = {
        name: Outcome(sum(not each.is_racy for each in own), name in rewritten)
        for name, own in calls.items()
    }

    reference = builds.replay("before", "traced")
    for kind in builds.optimising + ["traced"] * (style.suffix != ".cu"):
        after = builds.replay("after", kind)
        for name, outcome in outcomes.items():
            finds = list(_compare(f"rewritten, {kind}", calls[name], reference[name], after[name],
                                  qualified.get(name, 0)))
            if finds:
                before = builds.replay("before", kind)[name]
                own = _compare(f"original, {kind}", calls[name], reference[name], before)
                outcome.finds += [replace(x, severity=Severity.MISCOMPILED) for x in own] or finds
            flags = {new.flags for call, new in zip(calls[name], after[name]) if not call.is_racy}
            outcome.fast |= any(each & FAST for each in flags)
            outcome.original |= any(each & ORIGINAL for each in flags)
            if outcome.fast:
                outcome.exercised = rewritten[name]
    return outcomes
