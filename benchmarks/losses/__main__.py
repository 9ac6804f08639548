"""Counts the instructions of programs that tempt hone into a slowdown, before and after it.

Exits with 1 if a program gains over 3% of instructions, prints something else or does not finish.
"""

import argparse
import shlex
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..timing import hone
from .comparing import DRIVERS, LIMIT, Comparison, compare

PROGRAMS = {each.stem: each for each in sorted(Path(__file__).with_name("programs").glob("*.c*"))}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m benchmarks.losses", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", default=list(PROGRAMS),
                        help="a program, such as box-blur; by default all")
    parser.add_argument("--flags", type=shlex.split, default="-O2",
                        help="for hone and the compilers, as in --flags=-O3 (%(default)s)")
    parser.add_argument("--seconds", type=float, default=20, metavar="N",
                        help="the limit for one run under Cachegrind (%(default)s)")
    parser.add_argument("-j", "--jobs", type=int, default=2, metavar="N",
                        help="programs at a time (%(default)s)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build here, and keep it")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in PROGRAMS]:
        parser.error(f"unknown name {unknown[0]}; choose from {', '.join(PROGRAMS)}")
    if options.jobs < 1 or options.seconds <= 0:
        parser.error("--jobs and --seconds must be positive")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists")
    if not shutil.which("valgrind"):
        parser.error("valgrind is not on PATH")
    if not hone().is_file():
        parser.error(f"{hone()} is missing")
    return options


def _print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> int:
    options = _options()
    names, losses = list(dict.fromkeys(options.names)), 0
    _print_row("program", "hone", f"millions before ({' / '.join(DRIVERS)})",
               *(f"after / before, {each}" for each in DRIVERS))
    _print_row("---", "---", *["--:"] * (1 + len(DRIVERS)))
    with tempfile.TemporaryDirectory(prefix="hone-losses-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()

        def measure(name: str) -> tuple[str, list[Comparison]]:
            return compare(PROGRAMS[name], folder / name, options.flags, options.seconds)

        with ThreadPoolExecutor(options.jobs) as pool:
            for name, (action, results) in zip(names, pool.map(measure, names)):
                millions = " / ".join(f"{each.before / 1e6:.1f}" for each in results)
                _print_row(name, action, millions, *results)
                losses += any(each.is_loss for each in results)
    print(f"\nThe same output in at most {LIMIT} times the instructions: "
          f"**{len(names) - losses} of {len(names)}**.")
    return int(losses > 0)


if __name__ == "__main__":
    sys.exit(main())
