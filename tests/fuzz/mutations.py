"""Chooses an edit of a program's text."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace

from .editing import Edit
from .families import Family
from .generators.dice import Dice
from .program import Program

# These match a line whose brackets are blanked out, so they never reach into a subscript.
STORE = re.compile(r"(?:[\])]|[.>][xy]|\*to|\*a|sum) ([-+]?=) ([^;]+);$")
RETURN = re.compile(r"\b(return) ([^;]+);$")
ROW_POINTER = re.compile(r"\(\*v\d+\)\[8\] =")  # Its definition looks like a store.
OF_VALUE = {r"(?<= )\+(?==? )": "-", r"(?<= )-(?==? )": "+", r"(?<= )\*(?= )": "+",
            r"(?<= )\d+\b": r"1\g<0>", r";$": " + 1;"}
OF_CONTROL = {
    r"(?<= )[<>](?= )": r"\g<0>=", r"(?<= )([<>])=(?= )": r"\1", r"(?<= )==(?= )": ">=",
    r"\+\+(?=\))": " += 2", r"(?<=[-+] )1\b": "2", r"(?<=[-+] )[23]\b": "1", r"(?<=/ )2\b": "3",
    r"(?<== )0(?=;)": "1",
}


def _blanked(line: str) -> str:
    depth, kept = 0, []
    for each in line:
        depth -= each in ")]"
        kept.append("_" if depth else each)
        depth += each in "(["
    return "".join(kept)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((each.start(), each[0]) for each in re.finditer(r"[^\r\n]+", text))


def _statements(family: Family, name: str, text: str) -> Iterator[tuple[int, str]]:
    """The lines in the bodies of the functions that hone may rewrite, and of their helpers."""
    is_inside = False
    for at, line in _lines(text):
        if line[0] not in " #":
            is_inside = not family.only or bool(re.search(rf"\b{name}{family.only}\(.*{{$", line))
        elif line[0] == " " and is_inside:
            yield at, line


def _computed(line: str) -> re.Match[str] | None:
    if ROW_POINTER.search(line):
        return None
    return STORE.search(_blanked(line)) or RETURN.search(_blanked(line))


def with_indirection(family: Family, seed: int) -> Program:
    """The seed's program. In some, a value goes through a macro or a helper, to be edited there."""
    program, dice = family.program(seed), Dice(f"{family.name} {seed} indirection")
    name, text = program.name, program.text
    values = [(at + found.start(2), at + found.end(2))
              for at, line in _statements(family, name, text) if (found := _computed(line))]
    if not values or dice.chance(0.7):
        return program
    kind = "unsigned long" if program.layout.startswith("INTEGERS") else "double"
    device = "__device__ " * (family.name == "kernels")
    definition, use = dice.pick(
        (f"#define {name}_BIAS 2\n", f"{{}} + {name}_BIAS"),
        (f"#define {name}_MIX(x) ((x) + 2)\n", f"{name}_MIX({{}})"),
        (f"static {device}{kind} {name}_mix({kind} x) {{ return x + 2; }}\n", f"{name}_mix({{}})"),
    )
    start, end = dice.choice(values)
    text = definition + text[:start] + use.format(text[start:end]) + text[end:]
    return replace(program, text=text)


def _matches(kind: str, rules: dict[str, str], at: int, line: str, start: int) -> Iterator[Edit]:
    for pattern, new in rules.items():
        for found in re.compile(pattern).finditer(line, start):
            yield Edit(kind, at + found.start(), found[0], found.expand(new))


def edit_of(family: Family, name: str, text: str, may_steer: bool) -> Edit | None:
    """Unless it `may_steer`, the edit leaves subscripts, tests and steps as they are."""
    if found := re.match(rf"(#define|static).* {name}_(BIAS|MIX|mix)\b.*(2)", text):
        return Edit("macro" if found[1] == "#define" else "helper", found.start(3), "2", "5")
    of_value, of_control = list[tuple[str, Edit]](), list[tuple[str, Edit]]()
    for at, line in _statements(family, name, text):
        def keyed(edits: Iterator[Edit]) -> list[tuple[str, Edit]]:
            return [(f"{name} {line} {each.at - at} {each.new}", each) for each in edits]

        if found := _computed(line):
            of_value += keyed(_matches("value", OF_VALUE, at, _blanked(line), found.start(1)))
        of_control += keyed(_matches("control", OF_CONTROL, at, line, 0))
    steers = may_steer and of_control and Dice(f"{name} steers").chance(0.5)
    # By a hash, so that the choice stays while the program shrinks around it.
    ranked = sorted(of_control if steers else of_value, key=lambda x: zlib.crc32(x[0].encode()))
    return ranked[0][1] if ranked else None
