"""Chooses the calls of each program that are well defined."""

from dataclasses import dataclass

from .builds import lines_by_program
from .families import Family
from .program import Program
from .tools import Workshop

VALUES, APART = 9, "16384 49152 81920"  # The middle of each zone; see harness/harness.h.


@dataclass(frozen=True)
class Call:
    line: str
    shared: int  # A bit for each pointer that reaches a written byte which another reaches too.
    is_racy: bool

    @property
    def repeats_a_pointer(self) -> bool:
        return len(set(self.line.split()[1 + VALUES:4 + VALUES])) < 3

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(map(int, self.line.split()[1:1 + VALUES]))


def probe(shop: Workshop, executable: str, family: Family,
          programs: list[Program]) -> dict[str, list[Call]]:
    """Also leaves the calls in the file that replays read."""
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
