"""Rewrites a copy of a program, and sets it beside the original under each compiler."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from ..timing import build, hone
from .counting import Unfinished, count

LIMIT = 1.03  # The most instructions after, for each one before.
DRIVERS = {"GCC": {".c": "gcc", ".cpp": "g++"}, "Clang": {".c": "clang-22", ".cpp": "clang++-22"}}


@dataclass(frozen=True)
class Comparison:
    before: int  # Instructions.
    after: int = 0
    fault: str = ""  # Why there is no ratio.

    @property
    def is_loss(self) -> bool:
        return bool(self.fault) or self.after > LIMIT * self.before

    def __str__(self) -> str:
        text = self.fault or f"{self.after / self.before:,.3f}"
        return f"**{text}**" if self.is_loss else text


def _rewrite(source: Path, flags: list[str]) -> str:
    """Gives the rewrites that hone made, or else the codes of its reasons."""
    report = source.with_name("report.json")
    build(hone(), "rewrite", "-i", "--no-cache", "--report", report, source.name,
          "--", DRIVERS["GCC"][source.suffix], *flags, cwd=source.parent)
    candidates = json.loads(report.read_text())["candidates"]
    if made := {each["rewrite"] for each in candidates if each["status"] == "rewritten"}:
        return "rewritten: " + ", ".join(sorted(made))
    reasons = {each["reason"]["code"] for each in candidates if "reason" in each}
    return ", ".join(sorted(reasons)) or "no candidate"


def _compile(source: Path, compiler: str, flags: list[str]) -> Path:
    program = source.with_name(compiler)
    build(DRIVERS[compiler][source.suffix], *flags, source.name, "-o", program, "-lm",
          cwd=source.parent)
    return program


def _under(compiler: str, old: Path, new: Path, flags: list[str], seconds: float) -> Comparison:
    try:
        before = count(_compile(old, compiler, flags), seconds)
    except Unfinished as error:
        sys.exit(f"the original of {old.name}, built by {compiler}: {error}")
    try:
        after = count(_compile(new, compiler, flags), seconds)
    except Unfinished as error:
        return Comparison(before.instructions, fault=str(error))
    fault = "" if after.output == before.output else "other output"
    return Comparison(before.instructions, after.instructions, fault)


def compare(source: Path, folder: Path, flags: list[str],
            seconds: float) -> tuple[str, list[Comparison]]:
    """What hone did, and the outcome under each of DRIVERS."""
    # The names are equally long, since start-up counts too.
    old, new = (folder / each / source.name for each in ("old", "new"))
    for copy in (old, new):
        copy.parent.mkdir(parents=True)
        shutil.copy(source, copy)
    flags = flags + ["-fopenmp"] * ("#pragma omp" in source.read_text())
    action = _rewrite(new, flags)
    return action, [_under(compiler, old, new, flags, seconds) for compiler in DRIVERS]
