"""Generates programs, has hone rewrite or analyse them, and checks the outcome by running them.

Exits with 1 on a mismatch or a crash. See docs/fuzzing.md.
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .campaign import Campaign
from .families import FAMILIES, Family
from .program import Outcome, Severity
from .tools import HONE

COLUMNS = ["programs", "ran", "calls", "rewritten", "fast", "original",
           "miscompiled", "mismatches", "crashes"]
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
    options = parser.parse_args()
    if unknown := set(options.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")
    if options.first < 0 or options.count < 1:
        parser.error("the first seed cannot be negative, and the count must be positive")
    if not HONE.is_file():
        parser.error(f"{HONE} is missing; run scripts/build, or set HONE")
    if not options.families:
        options.families = list(FAMILIES)
        if not shutil.which("nvcc"):
            print("fuzz: skipped the kernels, because nvcc is not on PATH", file=sys.stderr)
            options.families.remove("kernels")
    return options


def _counts(outcome: Outcome) -> dict[str, int]:
    ran, worst = outcome.calls > 0, outcome.worst().severity if outcome.finds else None
    return dict(zip(COLUMNS, [1, ran, outcome.calls, ran and outcome.rewritten, outcome.fast,
                              outcome.original, *(worst is each for each in Severity)]))


def _print_row(name: str, cells: list[object]) -> None:
    print(f"{name:9}", *(f"{cell:>11}" for cell in cells), flush=True)


def _run(campaign: Campaign, family: Family, seeds: range,
         options: argparse.Namespace) -> Counter[str]:
    counts = Counter[str]()
    for seed, outcome in campaign.run(family, seeds):
        counts.update(_counts(outcome))
        if outcome.finds:
            folder = options.finds / f"{family.name}-{seed}"
            is_early = counts["mismatches"] + counts["crashes"] <= SHRUNK
            is_hones = outcome.worst().severity > Severity.MISCOMPILED
            campaign.save(family, seed, outcome, folder, options.shrink * (is_early and is_hones))
            print(f"fuzz: {folder}: {outcome.worst().kind}", file=sys.stderr)
    return counts


def main() -> int:
    options = _options()
    families = [FAMILIES[name] for name in dict.fromkeys(options.families)]
    shares, total = sum(each.share for each in families), Counter[str]()
    _print_row("family", list(COLUMNS))
    with tempfile.TemporaryDirectory(prefix="hone-fuzz-") as scratch:
        campaign = Campaign(HONE, Path(scratch))
        for family in families:
            count = (options.count - total["programs"]) * family.share // shares
            counts = _run(campaign, family, range(options.first, options.first + count), options)
            _print_row(family.name, [int(counts[each]) for each in COLUMNS])
            shares -= family.share
            total.update(counts)
    _print_row("all", [int(total[each]) for each in COLUMNS])
    return int(total["mismatches"] + total["crashes"] > 0)


if __name__ == "__main__":
    sys.exit(main())
