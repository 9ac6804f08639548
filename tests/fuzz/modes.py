"""What a campaign asks of its programs."""

from collections.abc import Callable
from dataclasses import dataclass

from . import edits, fused, rewrites
from .families import Family, Style
from .mutations import with_indirection
from .program import Outcome, Program
from .tools import Workshop


@dataclass(frozen=True)
class Mode:
    command: str
    prefix: str  # Of a find's folder.
    program: Callable[[Family, int], Program]
    judge: Callable[[Workshop, Family, Style, list[Program]], dict[str, Outcome]]
    columns: tuple[str, ...]  # Besides those that all modes have.
    skipped: tuple[str, ...] = ()  # Families.


PLAIN = Mode("scripts/fuzz", "", Family.program, rewrites.judge, ("unforced",))
EDIT = Mode("scripts/fuzz --edit", "edit-", with_indirection, edits.judge,
            ("changed", "stopped"), ("verdicts",))
FUSED = Mode("scripts/fuzz --fused", "fused-",
             lambda family, seed: family.program(seed, wants_products=True), fused.judge,
             ("changed",), ("kernels", "verdicts"))
