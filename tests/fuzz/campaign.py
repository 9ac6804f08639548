"""Judges programs a file at a time, and keeps a folder for each find."""

import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path

from . import verdicts
from .families import FILE_SIZE, Family, Style, style_of
from .modes import PLAIN, Mode
from .program import Failure, Outcome, Program
from .shrinking import shrink
from .tools import Workshop, build_harness


class Campaign:
    def __init__(self, hone: Path, scratch: Path, mode: Mode = PLAIN) -> None:
        self._hone, self._scratch, self._harness = hone, scratch, build_harness(scratch)
        self._mode = mode

    def _judge(self, shop: Workshop, family: Family, style: Style,
               programs: list[Program]) -> dict[str, Outcome]:
        shop.commands.clear()
        shutil.rmtree(shop.folder, ignore_errors=True)
        shop.folder.mkdir()
        try:
            if family.name == "verdicts":
                return verdicts.judge(shop, programs)
            return self._mode.judge(shop, family, style, programs)
        except Failure as failure:
            if len(programs) == 1:
                return {programs[0].name: Outcome(finds=[failure.find])}
            half = len(programs) // 2
            outcomes = self._judge(shop, family, style, programs[:half])
            outcomes |= self._judge(shop, family, style, programs[half:])
            if not any(x.severity >= failure.find.severity
                       for each in outcomes.values() for x in each.finds):
                detail = f"only together with the rest of its file\n{failure.find.detail}"
                outcomes[programs[0].name].finds.append(replace(failure.find, detail=detail))
            return outcomes

    def run(self, family: Family, seeds: range,
            pool: Executor | None = None) -> Iterator[tuple[int, Outcome]]:
        """A pool starts on all files at once. Without one, each waits until it is asked for."""

        def judge_file(own: list[int]) -> list[tuple[int, Outcome]]:
            programs = [self._mode.program(family, seed) for seed in own]
            with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
                shop = Workshop(Path(folder), self._hone, self._harness)
                outcomes = self._judge(shop, family, style_of(family, own[0]), programs)
            return [(seed, outcomes[each.name]) for seed, each in zip(own, programs)]

        files = [list(own) for _, own in groupby(seeds, lambda seed: seed // FILE_SIZE)]
        return chain.from_iterable(pool.map(judge_file, files) if pool else map(judge_file, files))

    def save(self, family: Family, seed: int, found: Outcome, folder: Path, attempts: int) -> None:
        """Leaves the program alone in `folder`, after so many attempts to make it smaller."""
        program, style = self._mode.program(family, seed), style_of(family, seed)
        shop, kind = Workshop(self._scratch / "work", self._hone, self._harness), found.worst().kind

        def finds(candidate: Program) -> list[str]:
            outcome = self._judge(shop, family, style, [candidate])[candidate.name]
            return [f"{kind}\n  {each.detail}\n" for each in outcome.finds if each.kind == kind]

        program = shrink(program, lambda each: bool(finds(each)), attempts)
        seen = finds(program) or [f"Only in its whole file: {kind}\n  {found.worst().detail}\n"]
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(shop.folder, folder,
                        ignore=shutil.ignore_patterns("*.out", "*-gcc", "*-22", "*traced"))
        shutil.copy(self._harness, folder)
        commands = "\n".join(shop.commands).replace(str(self._harness), self._harness.name)
        (folder / "NOTE").write_text(
            f"{self._mode.command} {seed} 1 {family.name}\n\n{''.join(seen)}\n"
            "A call is: name, nine values, the offsets of a, b and c in the pool, and two flags.\n"
            f"These commands ran:\n\n{commands}\n"
        )
