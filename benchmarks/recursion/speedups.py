#!/usr/bin/python3
"""Prints how many times as fast hone makes each recursion, as a Markdown table.

Each figure is the median over alternating runs of the ratio of CPU times, against the original
under the faster of GCC and Clang. An argument selects the rows that contain it.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from benchmarks.timing import (  # noqa: E402
    COMPILERS, FLAGS, REPOSITORY, Ratio, allow_deep_recursion, alternate, build, hone)

PROGRAMS = "benchmarks/recursion/programs"
ROUNDS = 7
LETTERS = '"abcdefghijklmnopqrst"'
CASES = {
    "product, static counters, 200³": [f"{PROGRAMS}/static-product.c"],
    "product, counters as parameters, 999³": ["examples/product/product.c", "-DSIZE=999"],
    "product, halved down to 4, 999³": [f"{PROGRAMS}/halved-product.c", "-DLEAF=4"],
    "product, halved down to 32, 999³": [f"{PROGRAMS}/halved-product.c", "-DLEAF=32"],
    "transpose, halved down to 1, 3000²": ["examples/transpose/transpose.c"],
    "transpose, halved down to 16, 3000², `--all`": ["examples/transpose/transpose.c", "-DLEAF=16"],
    "common subsequence, 16 letters each": ["examples/subsequence/subsequence.c"],
    "common subsequence, 20 equal letters": [
        "examples/subsequence/subsequence.c",
        f"-DFIRST={LETTERS}",
        f"-DSECOND={LETTERS}",
    ],
}


def measure(scratch: Path, source: Path, macros: list[str]) -> str:
    rewritten = Path(shutil.copy(source, scratch))
    build(hone(), "rewrite", "-i", "--all", "--only", "recursion", rewritten, "--", *FLAGS, *macros)
    before = {scratch / f"before-{name}": (name, source) for name in ("GCC", "Clang")}
    after = {scratch / name: (name, rewritten) for name in COMPILERS}
    for program, (name, text) in (before | after).items():
        build(*COMPILERS[name], text, *FLAGS, *macros, "-o", program)

    seconds = alternate(before | after, ROUNDS)
    best = min((seconds[program] for program in before), key=statistics.median)
    cells = [f"{statistics.median(best) * 1e3:.3g} ms"]
    for program in after:
        ratio = Ratio.of(best, seconds[program]).median
        cells.append(f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}")
    return " | ".join(cells)


def main() -> None:
    allow_deep_recursion()
    print(f"| original | its time | {' | '.join(COMPILERS)} |\n| --- | --: | --: | --: | --: |")
    for title, (path, *macros) in CASES.items():
        if all(word in title for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as scratch:
                print(f"| {title} | {measure(Path(scratch), REPOSITORY / path, macros)} |")


if __name__ == "__main__":
    main()
