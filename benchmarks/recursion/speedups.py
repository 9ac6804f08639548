#!/usr/bin/python3
"""Prints how many times as fast hone makes each recursion, as a Markdown table.

Each figure is the median over alternating runs of the ratio of CPU times, against the original
under the faster of GCC and Clang. An argument selects the rows that contain it.
"""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = "benchmarks/recursion/programs"
ROUNDS = 7
FLAGS = ["-O3", "-ffp-contract=off"]
COMPILERS = {"GCC": ["gcc"], "Clang": ["clang-22"], "Polly": ["clang-22", "-mllvm", "-polly"]}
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


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return done


def measure(scratch: Path, source: Path, macros: list[str]) -> str:
    rewritten = Path(shutil.copy(source, scratch))
    run(REPOSITORY / "build/bin/hone", "rewrite", "-i", "--all", "--only", "recursion", rewritten,
        "--", *FLAGS, *macros)
    builds = {f"before-{name}": [*COMPILERS[name], str(source)] for name in ("GCC", "Clang")}
    builds |= {name: [*command, str(rewritten)] for name, command in COMPILERS.items()}
    for name, command in builds.items():
        run(*command, *FLAGS, *macros, "-o", scratch / name)

    outputs = set()
    seconds: dict[str, list[float]] = {name: [] for name in builds}
    for _ in range(ROUNDS):
        for name in builds:
            done = run(scratch / name)
            outputs.add(done.stdout)
            seconds[name].append(float(done.stderr.removeprefix("seconds=")))
    if len(outputs) > 1:
        sys.exit(f"{source}: the builds print different results")

    before = min(seconds["before-GCC"], seconds["before-Clang"], key=statistics.median)
    cells = [f"{statistics.median(before) * 1e3:.3g} ms"]
    for name in COMPILERS:
        ratio = statistics.median(old / new for old, new in zip(before, seconds[name]))
        cells.append(f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}")
    return " | ".join(cells)


def main() -> None:
    run(REPOSITORY / "scripts/build")
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))
    print(f"| original | its time | {' | '.join(COMPILERS)} |\n| --- | --: | --: | --: | --: |")
    for title, (path, *macros) in CASES.items():
        if all(word in title for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as scratch:
                print(f"| {title} | {measure(Path(scratch), REPOSITORY / path, macros)} |")


if __name__ == "__main__":
    main()
