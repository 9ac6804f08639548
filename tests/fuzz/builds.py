"""The builds of a file of programs, and what they print for each call."""

from collections import defaultdict
from dataclasses import dataclass

from .families import Family, Style
from .source import traceable
from .tools import EMULATOR, Workshop

FAST, ORIGINAL, RACY = 1, 2, 4  # As in harness/main.c.
TRACED = [
    "-O0", "-fsanitize=undefined", "-fsanitize-trap=undefined", "-fno-sanitize-link-runtime",
    "-fsanitize-coverage=func,trace-loads,trace-stores",
]
OTHER_DRIVER = {"gcc": "g++", "clang-22": "clang++-22"}


@dataclass(frozen=True)
class Result:
    flags: int
    hash: str
    loaded: str  # Runs of bytes, as FROM:TO. Empty unless the build is traced.
    stored: str


Results = dict[str, list[Result]]


def lines_by_program(output: str) -> dict[str, list[str]]:
    lines = defaultdict(list)
    for line in output.splitlines():
        lines[line.partition(" ")[0]].append(line)
    return lines


def _result(line: str) -> Result:
    head, loaded, stored = line.split("|")
    _, flags, digest = head.split()
    return Result(int(flags), digest, loaded, stored)


class Builds:
    def __init__(self, shop: Workshop, family: Family, style: Style) -> None:
        self._shop, self._family, self._style = shop, family, style
        self.optimising = ["emulator"] if style.suffix == ".cu" else ["gcc", "clang-22"]
        self._results: dict[tuple[str, str], Results] = {}

    def executable(self, stem: str, kind: str) -> str:
        """Builds before.c or after.c, once, with a compiler or as `traced`."""
        shop, style = self._shop, self._style
        source, output = stem + style.suffix, f"./{stem}-{kind}"
        if (shop.folder / output).exists():
            return output
        flags = ["-w", "-ffp-contract=off", "-DHONE_TRACE", *style.macros]
        if kind == "traced":
            text = traceable((shop.folder / source).read_text())
            source = f"{stem}-traced" + style.suffix.replace(".cu", ".cpp")
            (shop.folder / source).write_text(text)
            command = [self._driver("clang-22"), *TRACED, *flags, "-lm"]
        elif kind == "emulator":
            command = [str(EMULATOR), *flags, f"-Wl,{shop.harness}"]
        else:
            command = [self._driver(kind), style.optimisation, *self._family.flags, *flags, "-lm"]
            command += ["-foffload=disable"] * (kind == "gcc")
        objects = [] if kind == "emulator" else [shop.harness]
        driver, *options = command
        shop.run(f"building {stem} ({kind})", driver, source, *objects, *options, "-o", output)
        return output

    def _driver(self, compiler: str) -> str:
        return compiler if self._style.suffix == ".c" else OTHER_DRIVER[compiler]

    def replay(self, stem: str, kind: str) -> Results:
        """A program that dies has fewer results than calls."""
        if (stem, kind) not in self._results:
            executable = self.executable(stem, kind)
            lines = lines_by_program(self._shop.run(executable, executable, given="calls"))
            results = {name: list(map(_result, own)) for name, own in lines.items()}
            self._results[stem, kind] = defaultdict(list, results)
        return self._results[stem, kind]
