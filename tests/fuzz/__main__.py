"""Generates programs, has hone rewrite or analyse them, and checks the outcome by running them.

Exits with 1 on a mismatch or a crash. See docs/fuzzing.md.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .campaign import Campaign
from .families import FAMILIES, Family
from .fused import can_run
from .modes import EDIT, FUSED, PLAIN
from .program import Outcome, Severity
from .tools import HONE

FINDS = dict(zip(["stopped", "miscompiled", "mismatches", "crashes"], Severity))
SHRUNK = 3  # So many finds of a family are made smaller, since one defect may cause hundreds.


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("first", type=int, nargs="?", default=0, help="each family's first seed")
    parser.add_argument("count", type=int, nargs="?", default=1000, help="programs in all")
    parser.add_argument("families", nargs="*", help=f"by default all: {', '.join(FAMILIES)}")
    parser.add_argument("--finds", type=Path, default=Path("build/fuzz-finds"), metavar="DIR",
                        help="where each find gets a folder (%(default)s)")
    parser.add_argument("--shrink", type=int, default=60, metavar="N",
                        help="attempts to make a find smaller (%(default)s)")
    parser.add_argument("--keep", type=int, default=10, metavar="N",
                        help="finds of a family that get a folder (%(default)s)")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)),
                        metavar="N", help="files at a time (%(default)s)")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--edit", dest="mode", action="store_const", const=EDIT, default=PLAIN,
                       help="edit each program after the rewrite, and build it without hone")
    modes.add_argument("--fused", dest="mode", action="store_const", const=FUSED, default=PLAIN,
                       help="build for a target on which compilers fuse multiply-adds")
    options = parser.parse_intermixed_args()
    if unknown := set(options.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")
    if skipped := set(options.families) & set(options.mode.skipped):
        parser.error(f"not a family of this mode: {', '.join(sorted(skipped))}")
    if options.first < 0 or options.count < 1 or options.jobs < 1:
        parser.error("the first seed cannot be negative, and the count and jobs must be positive")
    if options.mode is FUSED and not can_run():
        parser.error("--fused takes an x86-64 processor with AVX2 and FMA")
    if not HONE.is_file():
        parser.error(f"{HONE} is missing; run scripts/build, or set HONE")
    if not options.families:
        options.families = [each for each in FAMILIES if each not in options.mode.skipped]
        if "kernels" in options.families and not shutil.which("nvcc"):
            print("fuzz: skipped the kernels, because nvcc is not on PATH", file=sys.stderr)
            options.families.remove("kernels")
    return options


def _counts(outcome: Outcome) -> dict[str, int]:
    ran, worst = outcome.calls > 0, outcome.worst().severity if outcome.finds else None
    return {
        "programs": 1, "ran": ran, "calls": outcome.calls, "rewritten": ran and outcome.rewritten,
        "fast": outcome.fast, "original": outcome.original, "unforced": outcome.unforced,
        "changed": outcome.changed,
        **{column: worst is severity for column, severity in FINDS.items()},
    }


def _print_row(name: str, cells: Iterable[object]) -> None:
    print(f"{name:9}", *(f"{cell:>11}" for cell in cells), flush=True)


def _tally(campaign: Campaign, family: Family, outcomes: Iterable[tuple[int, Outcome]],
           options: argparse.Namespace) -> Counter[str]:
    counts = Counter[str]()
    for seed, outcome in outcomes:
        counts.update(_counts(outcome))
        if not outcome.finds:
            continue
        worst, place = outcome.worst(), f"{options.mode.command} {seed} 1 {family.name}"
        is_hones = worst.severity > Severity.MISCOMPILED
        rank = sum(counts[column] for column, severity in FINDS.items()
                   if (severity > Severity.MISCOMPILED) == is_hones)
        if rank <= options.keep:
            place = options.finds / f"{options.mode.prefix}{family.name}-{seed}"
            attempts = options.shrink * (is_hones and rank <= SHRUNK)
            campaign.save(family, seed, outcome, Path(place), attempts)
        print(f"fuzz: {place}: {worst.kind}", file=sys.stderr)
    return counts


def _seeds(options: argparse.Namespace) -> Iterator[tuple[Family, range]]:
    families = [FAMILIES[name] for name in dict.fromkeys(options.families)]
    left, shares = options.count, sum(each.share for each in families)
    for family in families:
        count = left * family.share // shares
        left, shares = left - count, shares - family.share
        yield family, range(options.first, options.first + count)


def main() -> int:
    options, total = _options(), Counter[str]()
    columns = ["programs", "ran", "calls", "rewritten", "fast", "original", *options.mode.columns,
               "miscompiled", "mismatches", "crashes"]
    _print_row("family", columns)
    with tempfile.TemporaryDirectory(prefix="hone-fuzz-") as scratch:
        campaign = Campaign(HONE, Path(scratch), options.mode)
        pool = ThreadPoolExecutor(options.jobs)
        try:
            runs = {family: campaign.run(family, seeds, pool) for family, seeds in _seeds(options)}
            for family, outcomes in runs.items():
                counts = _tally(campaign, family, outcomes, options)
                _print_row(family.name, (int(counts[each]) for each in columns))
                total.update(counts)
        finally:
            pool.shutdown(cancel_futures=True)
    _print_row("all", (int(total[each]) for each in columns))
    if "changed" in columns and not total["changed"]:
        print("fuzz: no rewritten program changed its result, so nothing was tested",
              file=sys.stderr)
        return 1
    return int(total["mismatches"] + total["crashes"] > 0)


if __name__ == "__main__":
    sys.exit(main())
