"""Checks that random nests compute the same bits in the order that hone gives them."""

import argparse
import collections
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from .judging import FILE_SIZE, judge


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz-orders", description=__doc__)
    parser.add_argument("first", type=int, nargs="?", default=0, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1000)
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="files at a time")
    parser.add_argument("--threads", action="store_true",
                        help="rewrite with --parallel, and run on 1, 2 and 5 threads")
    given = parser.parse_args()
    starts = range(given.first, given.first + given.count, FILE_SIZE)
    totals: collections.Counter[str] = collections.Counter()
    with ThreadPoolExecutor(given.j) as pool:
        for outcome in pool.map(lambda first: judge(first, for_threads=given.threads), starts):
            totals += outcome.counts
            for find in outcome.finds:
                totals["finds"] += 1
                print(find, flush=True)
    for name, count in sorted(totals.items()):
        print(f"{count:6} {name}")
    return int(totals["finds"] > 0)


if __name__ == "__main__":
    sys.exit(main())
