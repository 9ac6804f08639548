"""The results as Markdown."""

import re
from collections.abc import Callable
from pathlib import Path

from ..timing import COMPILERS, Ratio, run
from .cuda import Counts
from .host import Timing
from .ptx import Accesses

NEAR_REFERENCE = 1.05
NO_SLOWER = 1.02


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.1f}" if ratio >= 10 else f"{ratio:.2f}"


def _ratio(ratio: Ratio) -> str:
    return f"{times(ratio.median)} ±{ratio.spread:.0%}"


def _table(heads: list[str], alignments: str, rows: list[list[str]]) -> str:
    rule = [{"l": "---", "r": "--:"}[letter] for letter in alignments]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [heads, rule, *rows])


def _target(text: str, met: dict[str, bool]) -> str:
    missed = ", ".join(name for name in met if not met[name])
    return f"- {text}: **{sum(met.values())} of {len(met)}**{missed and '; not '}{missed}.\n"


def _version(pattern: str, *command: str) -> str:
    return str(re.findall(pattern, run(*command).stdout)[0])


def host(timings: list[Timing], rounds: int) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gcc, clang = (_version(r"\S+", *COMPILERS[name], "-dumpversion") for name in ("GCC", "Clang"))
    rows = [
        [each.kernel.name, each.rewrite + "".join(f", `{o}`" for o in each.kernel.options),
         f"{each.seconds * 1e6:,.{0 if each.seconds >= 1e-4 else 1}f}", _ratio(each.hone),
         _ratio(each.reference), _ratio(each.gap), ", ".join(each.compilers), times(each.least)]
        for each in timings
    ]
    heads = ["kernel", "rewrite", "original, µs", "hone's speed-up", "reference's speed-up",
             "hone's time over the reference's", "best compilers",
             "hone's least speed-up under one compiler"]
    return (
        f"On the host: one thread of {processor[1] if processor else 'the CPU'}, GCC {gcc} and "
        f"Clang {clang}, {rounds} rounds.\n\n{_table(heads, 'llrrrrlr', rows)}\n"
        + _target("Never over 2% slower than the original",
                  {each.kernel.name: each.hone.median * NO_SLOWER >= 1 for each in timings})
        + _target("Within 5% of the reference",
                  {each.kernel.name: each.gap.median <= NEAR_REFERENCE for each in timings})
    )


def _accesses(rows: Counts, show: Callable[[int], str]) -> str:
    return _table(["kernel", "original", "`--restrict`", "hone", "reference"], "lrrrr", [
        [kernel, *(f"{show(loads)} / {show(stores)}" for loads, stores in variants.values())]
        for kernel, variants in rows.items()
    ])


def _no_more(ours: Accesses, theirs: Accesses) -> bool:
    return ours.loads <= theirs.loads and ours.stores <= theirs.stores


def executed(counts: Counts) -> str:
    return (
        "CUDA, **without a GPU: these are counts, not times**. Thousands of global loads / stores "
        "that the CPU emulator executes:\n\n" + _accesses(counts, lambda n: f"{n / 1e3:,.1f}")
    )


def in_loops(counts: Counts) -> str:
    nvcc = _version(r"release ([\d.]+)", "nvcc", "--version")
    return (
        f"Global loads / stores that the PTX of nvcc {nvcc} keeps in loops:\n\n"
        f"{_accesses(counts, str)}\n"
        + _target("Never behind `--restrict` in the PTX", {
            kernel: _no_more(each["hone"], each["blanket"]) for kernel, each in counts.items()})
    )
