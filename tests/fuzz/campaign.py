"""Judges programs a file at a time, and keeps a folder for each find."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from . import rewrites, verdicts
from .families import FILE_SIZE, Family, Style, style_of
from .program import Failure, Outcome, Program
from .shrinking import shrink
from .tools import Workshop, build_harness


class Campaign:
    def __init__(self, hone: Path, scratch: Path) -> None:
        self._hone, self._scratch, self._harness = hone, scratch, build_harness(scratch)
        self._last = Workshop(scratch / "work", hone, self._harness)

    def _judge(self, family: Family, style: Style, programs: list[Program]) -> dict[str, Outcome]:
        shop = self._last = replace(self._last, commands=[])
        shutil.rmtree(shop.folder, ignore_errors=True)
        shop.folder.mkdir()
        try:
            if family.name == "verdicts":
                return verdicts.judge(shop, programs)
            return rewrites.judge(shop, family, style, programs)
        except Failure as failure:
            if len(programs) == 1:
                return {programs[0].name: Outcome(finds=[failure.find])}
            half = len(programs) // 2
            outcomes = self._judge(family, style, programs[:half])
            outcomes |= self._judge(family, style, programs[half:])
            if not any(each.finds for each in outcomes.values()):
                detail = f"only together with the rest of its file\n{failure.find.detail}"
                outcomes[programs[0].name].finds.append(replace(failure.find, detail=detail))
            return outcomes

    def run(self, family: Family, seeds: range) -> Iterator[tuple[int, Outcome]]:
        for _, group in groupby(seeds, lambda seed: seed // FILE_SIZE):
            programs = {seed: family.program(seed) for seed in group}
            outcomes = self._judge(family, style_of(family, min(programs)), list(programs.values()))
            yield from ((seed, outcomes[each.name]) for seed, each in programs.items())

    def save(self, family: Family, seed: int, found: Outcome, folder: Path, attempts: int) -> None:
        """Leaves the program alone in `folder`, after so many attempts to make it smaller."""
        program, style, kind = family.program(seed), style_of(family, seed), found.worst().kind

        def finds(candidate: Program) -> list[str]:
            outcome = self._judge(family, style, [candidate])[candidate.name]
            return [f"{kind}\n  {each.detail}\n" for each in outcome.finds if each.kind == kind]

        program = shrink(program, lambda each: bool(finds(each)), attempts)
        seen = finds(program) or [f"Only in its whole file: {kind}\n  {found.worst().detail}\n"]
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self._last.folder, folder,
                        ignore=shutil.ignore_patterns("*-gcc", "*-22", "*-emulator", "*traced"))
        shutil.copy(self._harness, folder)
        commands = "\n".join(self._last.commands).replace(str(self._harness), self._harness.name)
        (folder / "NOTE").write_text(
            f"scripts/fuzz {seed} 1 {family.name}\n\n{''.join(seen)}\n"
            "A call is: name, nine values, the offsets of a, b and c in the pool, and two flags.\n"
            f"These commands ran:\n\n{commands}\n"
        )
