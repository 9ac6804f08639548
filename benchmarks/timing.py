"""What the benchmarks share: the compilers, and timing programs side by side.

A timed program prints its results, and on standard error `seconds=` and its CPU time.
"""

import os
import resource
import statistics
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
FLAGS = ["-O3", "-ffp-contract=off"]
COMPILERS = {"GCC": ["gcc"], "Clang": ["clang-22"], "Polly": ["clang-22", "-mllvm", "-polly"]}


def run(*command: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stderr}")
    return done


def build(*command: str | Path, cwd: Path | None = None) -> None:
    """Runs a step that is not timed, and so can yield to others."""
    run("nice", "-n", "15", *command, cwd=cwd)


@cache
def hone() -> Path:
    """The program that $HONE names, or else a fresh build."""
    if "HONE" in os.environ:
        return Path(os.environ["HONE"]).resolve()
    run(REPOSITORY / "scripts/build")
    return REPOSITORY / "build/bin/hone"


def allow_deep_recursion() -> None:
    """Some originals need it, and Polly's matrix kernel takes 3.3 MB in every frame."""
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))


def require_same(outputs: dict[str, str]) -> None:
    if len(set(outputs.values())) > 1:
        lines = "".join(f"\n  {name}: {text.strip()}" for name, text in outputs.items())
        sys.exit(f"the builds print different results:{lines}")


def alternate(programs: Iterable[Path], rounds: int) -> dict[Path, list[float]]:
    """Each program's time in each round. Exits unless all print the same results."""
    seconds: dict[Path, list[float]] = {program: [] for program in programs}
    order = list(seconds)
    for _ in range(rounds):
        outputs = {}
        for program in order:
            done = run(program)
            outputs[str(program)] = done.stdout
            seconds[program].append(float(done.stderr.removeprefix("seconds=")))
        require_same(outputs)
        order.append(order.pop(0))  # So that none is always the first.
    return seconds


@dataclass(frozen=True)
class Ratio:
    median: float
    spread: float  # Half the distance between the quartiles, relative to the median.

    @staticmethod
    def of(above: list[float], below: list[float]) -> "Ratio":
        """Divides round by round, which cancels slow changes in the machine's load."""
        ratios = [a / b for a, b in zip(above, below)]
        low, median, high = statistics.quantiles(ratios, method="inclusive")
        return Ratio(median, (high - low) / 2 / median)
