"""Makes a failing program smaller. The probe keeps each attempt to calls that are well defined."""

from collections.abc import Callable
from dataclasses import replace

from .program import Program


def _end_of_statement(lines: list[str], first: int) -> int | None:
    """The line after the braces that open at `first`, or nothing if that line closes some."""
    depth = 0
    for number in range(first, len(lines)):
        if number == first and lines[number].lstrip().startswith("}"):
            return None
        depth += lines[number].count("{") - lines[number].count("}")
        if depth <= 0:
            return number + 1 if depth == 0 else None
    return None


def shrink(program: Program, still_fails: Callable[[Program], bool], attempts: int) -> Program:
    """Deletes one statement after another, and then half of the calls."""
    lines, first = program.text.splitlines(keepends=True), 1
    while first < len(lines) and attempts > 0:
        end = _end_of_statement(lines, first)
        # Without its `return`, a function's result would differ for no fault of hone's.
        if end and not lines[first].lstrip().startswith("return "):
            attempts -= 1
            smaller = replace(program, text="".join(lines[:first] + lines[end:]))
            if still_fails(smaller):
                program, lines = smaller, lines[:first] + lines[end:]
                continue
        first += 1
    while len(program.arguments) > 1 and attempts > 0:
        half, attempts = len(program.arguments) // 2, attempts - 2
        parts = (program.arguments[:half], program.arguments[half:])
        smaller_ones = filter(still_fails, (replace(program, arguments=each) for each in parts))
        if not (fewer := next(smaller_ones, None)):
            break
        program = fewer
    return program
