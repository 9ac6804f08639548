"""The families of programs, and the ways in which a file of them is rewritten and built."""

from collections.abc import Callable
from dataclasses import dataclass

from .generators import (callers, chains, covers, kernels, nests, ranges, regions, spellings,
                         tables, verdicts)
from .generators.dice import Dice
from .program import Program

FILE_SIZE = 50  # Programs whose seeds have the same quotient share a file and a style.


@dataclass(frozen=True)
class Family:
    name: str
    generator: Callable[[Dice, str], Program]
    share: int  # Of every 67 programs in a run of all families.
    flags: tuple[str, ...] = ()
    calls: int = 5  # With the arrays apart; each is then repeated with several overlaps.
    budget: int = 30_000  # Loads and stores of one call, without optimisation.
    only: str = ""  # If set, hone rewrites just the functions that are a program's name and this.
    options: tuple[str, ...] = ()  # hone's.
    is_copied: bool = False  # Whether its fast version is a copy, which any edit switches off.
    suffixes: tuple[str, ...] = (".c", ".c", ".cpp")
    language: tuple[str, ...] = ()  # Flags that every build needs.

    def program(self, seed: int, wants_products: bool = False) -> Program:
        dice = Dice(f"{self.name} {seed}")
        dice.wants_products = wants_products
        return self.generator(dice, f"f{seed}")


FAMILIES = {
    each.name: each
    for each in [
        Family("nests", nests.generate, 7),
        Family("structs", spellings.structs, 6, ("-fopenmp",), is_copied=True),
        Family("classes", spellings.classes, 6, ("-fopenmp",), is_copied=True, suffixes=(".cpp",),
               language=("-std=c++20", "-include", "containers.h")),
        Family("ranges", ranges.generate, 8, calls=30, budget=10_000),
        Family("callers", callers.generate, 4, ("-fopenmp",), only="_work",
               options=("--whole-program",)),
        Family("kernels", kernels.generate, 7),
        Family("openmp", regions.openmp, 6, ("-fopenmp",), is_copied=True),
        Family("openacc", regions.openacc, 6, ("-fopenacc",), is_copied=True),
        Family("chains", chains.generate, 5, calls=8, budget=150_000, is_copied=True),
        Family("covers", covers.generate, 3, calls=8, budget=300_000, is_copied=True),
        Family("tables", tables.generate, 4, calls=12, budget=150_000, is_copied=True),
        Family("verdicts", verdicts.generate, 5),
    ]
}


@dataclass(frozen=True)
class Style:
    suffix: str
    options: tuple[str, ...]  # hone's.
    optimisation: str
    macros: tuple[str, ...]  # For the compilers only, so hone's proof must cover other values.
    line_end: str
    is_checked: bool  # Whether `hone check` runs too, which costs a second analysis.
    compiler: str  # Where one optimised build is enough.
    shows_target: bool  # Whether hone sees the -march of a fused build.


def style_of(family: Family, seed: int) -> Style:
    dice = Dice(f"{family.name} file {seed // FILE_SIZE}")
    options = ["--all"] * dice.chance(0.85) + ["--inline-helpers"] * dice.chance(0.2)
    options += [f"--registers={dice.pick(1, 2, 5)}"] * dice.chance(0.2)
    return Style(
        suffix=".cu" if family.name == "kernels" else dice.pick(*family.suffixes),
        options=(*options, *family.options),
        optimisation=dice.mostly("-O2", "-O3"),
        macros=dice.pick((), (), ("-DROW=9",), ("-DLEAF=1", "-DROW=40")),
        line_end=dice.pick("\n", "\n", "\n", "\r\n"),
        is_checked=dice.chance(0.15),
        compiler="emulator" if family.name == "kernels" else dice.pick("gcc", "clang-22"),
        shows_target=dice.chance(0.6),
    )
