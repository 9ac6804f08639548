"""The builds of a file of programs, and what they print for each call."""

from collections import defaultdict
from dataclasses import dataclass

from .families import Family, Style
from .source import traceable, without_quoted_hooks
from .tools import EMULATOR, Workshop

FAST, ORIGINAL, RACY = 1, 2, 4  # As in harness/main.c.
TRACED = [
    "-O0", "-fsanitize=undefined", "-fsanitize-trap=undefined", "-fno-sanitize-link-runtime",
    "-fsanitize-coverage=func,trace-loads,trace-stores",
]
OTHER_DRIVER = {"gcc": "g++", "clang-22": "clang++-22"}
TARGET = "-march=x86-64-v3"
# Variants of a build: without HONE_ALWAYS; and for TARGET, with the compiler's own contraction.
UNFORCED, FUSED, SILENT = "-unforced", "-fused", "-silent"


@dataclass(frozen=True)
class Result:
    flags: int
    hash: str
    loaded: str  # Runs of bytes, as FROM:TO. Empty unless the build is traced.
    stored: str


Results = dict[str, list[Result]]


def driver_of(compiler: str, style: Style) -> str:
    return compiler if style.suffix == ".c" else OTHER_DRIVER[compiler]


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
        """Builds a source, once. `kind` is `traced`, or a compiler and perhaps a variant."""
        shop, style = self._shop, self._style
        source, output = stem + style.suffix, f"./{stem}-{kind}.out"
        if (shop.folder / output).exists():
            return output
        flags = ["-w", *["-DHONE_TRACE"] * (not kind.endswith(SILENT)), *style.macros,
                 *self._family.language]
        kind = kind.removesuffix(SILENT)
        compiler = kind.removesuffix(UNFORCED).removesuffix(FUSED)
        flags += ["-DHONE_ALWAYS"] * (not kind.endswith(UNFORCED))
        flags += [TARGET] if kind.endswith(FUSED) else ["-ffp-contract=off"]
        if kind == "traced":
            source = self._traceable(stem, [*TRACED, *flags])
            command = [driver_of("clang-22", style), *TRACED, *flags, "-lm"]
        elif compiler == "emulator":
            command = [str(EMULATOR), *flags, f"-Wl,{shop.harness}"]
        else:
            level = "-O2" if kind.endswith(FUSED) else style.optimisation
            command = [driver_of(compiler, style), level, *self._family.flags, *flags, "-lm"]
            command += ["-foffload=disable"] * (compiler == "gcc")
        objects = [] if compiler == "emulator" else [shop.harness]
        driver, *options = command
        shop.run(f"building {stem} ({kind})", driver, source, *objects, *options, "-o", output)
        return output

    def _traceable(self, stem: str, flags: list[str]) -> str:
        shop, suffix = self._shop, self._style.suffix
        source = shop.folder / (f"{stem}-traced" + suffix.replace(".cu", ".cpp"))
        text = (shop.folder / (stem + suffix)).read_text()
        source.write_text(traceable(text))
        if "// hone: begin" not in text or traceable(text) == text:
            return source.name
        expanded = source.with_suffix(".i" if suffix == ".c" else ".ii")
        shop.run(f"preprocessing {stem}", driver_of("clang-22", self._style), "-E", *flags,
                 source.name, "-o", expanded.name)
        expanded.write_text(without_quoted_hooks(expanded.read_text()))
        return expanded.name

    def replay(self, stem: str, kind: str) -> Results:
        """A program that dies has fewer results than calls."""
        if (stem, kind) not in self._results:
            executable = self.executable(stem, kind)
            lines = lines_by_program(self._shop.run(executable, executable, given="calls"))
            results = {name: list(map(_result, own)) for name, own in lines.items()}
            self._results[stem, kind] = defaultdict(list, results)
        return self._results[stem, kind]
