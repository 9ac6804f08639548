"""Rewrites a file of nests, and compares what the two versions print."""

import collections
import os
import random
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ..tools import HONE
from .program import program

FILE_SIZE = 40
TEAMS = {
    "OMP_WAIT_POLICY": "passive",
    "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 halt_on_error=1",
    "LD_LIBRARY_PATH": str(Path(shutil.which("clang-22") or "/").resolve().parent / "../lib"),
}
TILES = ("ROWS", "JAM", "SUMS", "STRIP", "SHARE", "CHUNK", "LINE", "STEPS", "FRONT", "BYTES",
         "LANE_BYTES")


@dataclass
class Outcome:
    counts: collections.Counter[str] = field(default_factory=collections.Counter)
    finds: list[str] = field(default_factory=list)


def _run(command: list[str], folder: Path, threads: int = 1) -> str:
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300,
                         env=os.environ | TEAMS | {"OMP_NUM_THREADS": str(threads)})
    if ran.returncode:
        raise RuntimeError(f"{' '.join(command)} exits with {ran.returncode}: {ran.stderr[:1500]}")
    return ran.stdout


def _compare(first: int, folder: Path, hone: str, for_threads: bool, outcome: Outcome) -> None:
    dice = random.Random(first)
    source = dice.choice(["a.c", "a.c", "a.cpp"])
    text = program(range(first, first + FILE_SIZE), dice.choice(["float", "double"]), for_threads)
    original = f"original-{source}"
    for name in (source, original):
        (folder / name).write_text(text)
    compilers = ["gcc", "clang-22"] if source == "a.c" else ["g++", "clang++-22"]
    common = ["-ffp-contract=off", "-Wall", "-Wextra", "-Werror", "-Wno-sign-compare",
              "-Wno-misleading-indentation", "-Wno-dangling-else",
              "-Wno-unknown-warning-option", "-Wno-aggressive-loop-optimizations"]
    _run([compilers[0], "-O0", *common, source, "-lm"], folder)
    expected = _run(["./a.out"], folder).splitlines()

    rewrite = ["openmp", "--parallel"] if for_threads else ["loops"]
    forced = ["--all"] * (dice.random() < 0.6)
    _run([hone, "rewrite", "-i", "--no-cache", "-j1", "--only", *rewrite, *forced, source, "--",
          compilers[0], "-O2", "-ffp-contract=off"], folder)
    comments = re.findall(r"Reordered: (.*)\. \*/", (folder / source).read_text())
    outcome.counts.update({"nests": FILE_SIZE, "reordered": len(comments),
                           "teams": (folder / source).read_text().count("hone_gather()")})
    outcome.counts.update(re.sub(r"\b\w(_rows)?\b", "_", part)
                          for each in comments for part in each.split("; "))
    # Tiny tiles let small sizes reach the whole ones, and the others.
    tiny = [f"-DHONE_TILE_{name}={dice.randint(1, 5) * (8 if 'BYTES' in name else 1)}"
            for name in TILES]
    optimised = [dice.choice(compilers), dice.choice(["-O2", "-O3"]), *tiny * (dice.random() < 0.3)]
    checked = [compilers[0], "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    if for_threads and first // FILE_SIZE % 5 == 0:
        checked = [compilers[1], "-O1", "-fsanitize=thread"]
    for build in (checked + tiny, optimised):
        _run([*build, *["-fopenmp"] * for_threads, "-DHONE_ALWAYS", *common, source, "-lm"], folder)
        for threads in (1, 2, 5) if for_threads else (1,):
            printed = _run(["./a.out"], folder, threads).splitlines()
            wrong = {after for before, after in zip(expected, printed, strict=True)
                     if before != after}
            if not wrong:
                continue
            # A compiler may get the original wrong in the same way.
            _run([*build, *common, original, "-lm", "-o", "original"], folder)
            shared = wrong.intersection(_run(["./original"], folder).splitlines())
            outcome.counts["miscompiled without hone"] += len(shared)
            outcome.finds += [
                f"{line.split()[0]} differs on {threads} threads under {' '.join(build)}"
                for line in sorted(wrong - shared)]


def judge(first: int, hone: Path = HONE, for_threads: bool = False) -> Outcome:
    """The folder of a file with a find is kept."""
    folder, outcome = Path(tempfile.mkdtemp(prefix=f"hone-orders-{first}-")), Outcome()
    try:
        _compare(first, folder, str(hone), for_threads, outcome)
    except RuntimeError as failure:
        outcome.finds.append(str(failure))
    if outcome.finds:
        outcome.finds = [f"{folder}: {each}" for each in outcome.finds]
    else:
        shutil.rmtree(folder)
    return outcome
