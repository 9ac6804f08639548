"""A generated program, and what became of it."""

from dataclasses import dataclass, field
from enum import IntEnum


@dataclass(frozen=True)
class Program:
    """One function with its helpers. Every name that it defines starts with `name`."""

    name: str
    text: str  # One statement on each line, so that deleting lines shrinks it.
    driver: str = ""  # Statements that call it with `call->v` and `call->p`.
    layout: str = ""  # The rest of its `struct program`.
    arguments: tuple[tuple[int, ...], ...] = ()  # Candidates for `call->v`.


class Severity(IntEnum):
    STOPPED = -1  # The build refuses an edit, which the promise allows.
    MISCOMPILED = 0  # The original differs from itself, so the compiler or generator is to blame.
    MISMATCH = 1
    CRASH = 2


@dataclass(frozen=True)
class Find:
    kind: str  # Stays the same while a program shrinks.
    detail: str
    severity: Severity = Severity.MISMATCH


@dataclass
class Outcome:
    calls: int = 0
    rewritten: bool = False
    fast: bool = False
    original: bool = False
    unforced: bool = False  # A fast path ran without HONE_ALWAYS.
    edit: str = ""  # The kind of edit that it got.
    changed: bool = False  # The edit, or fusing, gave the original another result.
    exercised: set[str] = field(default_factory=set)  # What hone claimed of code that then ran.
    finds: list[Find] = field(default_factory=list)

    def worst(self) -> Find:
        return max(self.finds, key=lambda each: each.severity)


class Failure(Exception):
    """A step failed for a whole file, so the program that is to blame is still unknown."""

    def __init__(self, kind: str, detail: str, severity: Severity = Severity.CRASH) -> None:
        super().__init__(f"{kind}: {detail}")
        self.find = Find(kind, detail, severity)
