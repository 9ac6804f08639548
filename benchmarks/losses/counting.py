"""Runs a program under Cachegrind. Counts of instructions repeat, where times do not."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

# A thread that waits would spin for a number of instructions that differs between runs.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"}


class Unfinished(Exception):
    """The program gave no count. The message is short enough for a table."""


@dataclass(frozen=True)
class Run:
    instructions: int
    output: bytes


def count(program: Path, seconds: float) -> Run:
    counts = program.with_suffix(".counts")
    command = ["valgrind", "--tool=cachegrind", "--cache-sim=no",
               f"--cachegrind-out-file={counts}", str(program)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds, cwd=program.parent,
                              env=os.environ | ONE_THREAD)
    except subprocess.TimeoutExpired as error:
        raise Unfinished(f"over {seconds:g} s") from error
    if done.returncode:
        raise Unfinished(f"ends with {done.returncode}")
    return Run(int(re.findall(r"^summary: (\d+)", counts.read_text(), re.M)[0]), done.stdout)
