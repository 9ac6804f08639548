"""Compares what two builds did in the same calls."""

from collections.abc import Iterator
from dataclasses import replace

from .builds import FAST, ORIGINAL, RACY, Builds, Result
from .calls import Call
from .program import Find, Outcome, Severity

GLOBAL = "98304:98816"  # The bytes of the global array.
IN_PLACE = 8  # Among the bits of the qualified pointers: a version takes one array for two.


def _bytes_in(runs: str) -> set[int]:
    return {at for run in runs.split() for at in range(*map(int, run.split(":")))}


def _differences(call: Call, old: Result, new: Result, qualified: int) -> Iterator[str]:
    is_in_place = qualified & IN_PLACE and call.repeats_a_pointer
    if new.flags & FAST and call.shared & qualified & ~IN_PLACE and not is_in_place:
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


def compare(what: str, calls: list[Call], old: list[Result], new: list[Result],
            qualified: int = 0) -> Iterator[Find]:
    for call, was, now in zip(calls, old, new):
        for difference in _differences(call, was, now, qualified):
            yield Find(f"{what}: {difference}", call.line)
            return
    if len(new) < len(calls):
        yield Find(f"{what}: it dies", calls[len(new)].line, Severity.CRASH)


def finds_in(builds: Builds, stems: tuple[str, str], kind: str, name: str, calls: list[Call],
             qualified: int = 0) -> list[Find]:
    """Against the traced original. If that differs from its own other build, hone is cleared."""
    before, after = stems
    reference = builds.replay(before, "traced")[name]
    finds = list(compare(f"rewritten, {kind}", calls, reference, builds.replay(after, kind)[name],
                         qualified))
    if not finds:
        return []
    own = compare(f"original, {kind}", calls, reference, builds.replay(before, kind)[name])
    return [replace(each, severity=Severity.MISCOMPILED) for each in own] or finds


def differ(calls: list[Call], old: list[Result], new: list[Result]) -> bool:
    return any(x.hash != y.hash for call, x, y in zip(calls, old, new) if not call.is_racy)


def note_paths(outcome: Outcome, calls: list[Call], results: list[Result]) -> bool:
    """Gives whether a fast path ran in these results."""
    flags = {each.flags for call, each in zip(calls, results) if not call.is_racy}
    is_fast = any(each & FAST for each in flags)
    outcome.fast |= is_fast
    outcome.original |= any(each & ORIGINAL for each in flags)
    return is_fast
