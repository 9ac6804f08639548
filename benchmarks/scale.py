#!/usr/bin/python3
"""Prints what `hone check` costs beside the compilers, and how that grows.

Times are CPU times, the least of three alternating runs. With the path of a compile_commands.json,
only that project is compared with its compiler.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]
HONE = os.environ.get("HONE", str(REPOSITORY / "build/bin/hone"))
ROUNDS = 3
Entry = dict[str, Any]

# One of each: a candidate for restrict, a region, a recursion, and code that is no candidate.
FUNCTIONS = """
void scale_@(int n, int m, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += WEIGHT * a[i * m + j] * x[j];
}
void smooth_@(int n, const double *u, double *v) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n - 1; j++)
      v[i] += u[i * n + j - 1] + u[i * n + j + 1];
}
double dot_@(const double *x, int n) { return n <= 0 ? 0 : x[n] * x[n] + dot_@(x, n - 1); }
int count_@(const char *text) {
  int words = 0;
  for (; *text; text++)
    words += text[0] == ' ' && text[1] != ' ';
  return printf("%d\\n", words);
}
"""


@dataclass(order=True)
class Cost:
    seconds: float = 0
    megabytes: float = 0


def cost_of(commands: list[tuple[str, list[str]]]) -> Cost:
    total = Cost()
    for folder, command in commands:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode > (command[0] == HONE):
            sys.exit(f"in {folder}, this failed: {shlex.join(command)}")
        total.seconds += usage.ru_utime + usage.ru_stime
        total.megabytes = max(total.megabytes, usage.ru_maxrss / 1024)
    return total


def least(*rivals: list[tuple[str, list[str]]]) -> list[Cost]:
    rounds = [[cost_of(each) for each in rivals] for _ in range(ROUNDS)]
    return [min(costs) for costs in zip(*rounds)]


def check(scratch: Path, entries: list[Entry], *options: str) -> list[tuple[str, list[str]]]:
    folder = tempfile.mkdtemp(dir=scratch)
    Path(folder, "compile_commands.json").write_text(json.dumps(entries))
    return [(folder, [HONE, "check", *options])]


def compilation(entry: Entry) -> tuple[str, list[str]]:
    words = entry.get("arguments") or shlex.split(entry["command"])
    flags = [word for word in words if word.startswith(("-I", "-D", "-fopenmp", "-std"))]
    compiler = "nvcc" if entry["file"].endswith(".cu") else "clang-22"
    command = [compiler, "-O2", "-w", *flags, "-c", entry["file"], "-o", os.devnull]
    return entry["directory"], command


def compare(title: str, scratch: Path, entries: list[Entry]) -> None:
    cached = check(scratch, entries, "--cache-dir=cache")
    cost_of(cached)
    compiler, cold, warm = least(
        list(map(compilation, entries)), check(scratch, entries, "--no-cache"), cached
    )
    print(f"| {title}, {len(entries)} units | {compiler.seconds:.2f} s | {cold.seconds:.2f} s "
          f"| {cold.seconds / compiler.seconds:.2f} | {warm.seconds / cold.seconds:.3f} |")


def entry_for(path: Path) -> Entry:
    compiler = ["nvcc"] if path.suffix == ".cu" else ["gcc", "-fopenmp"]
    return {"directory": str(path.parent), "file": path.name, "arguments": [*compiler, path.name]}


def generated(scratch: Path, units: int, copies: int) -> list[Entry]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for unit in range(units):
        functions = "".join(FUNCTIONS.replace("@", f"{unit}_{copy}") for copy in range(copies))
        (folder / f"u{unit}.c").write_text(f"#include <stdio.h>\n#define WEIGHT 0.5\n{functions}")
    return [entry_for(path) for path in sorted(folder.iterdir())]


def grow(title: str, scratch: Path, small: list[Entry], large: list[Entry]) -> None:
    few, many = least(check(scratch, small, "--no-cache"), check(scratch, large, "--no-cache"))
    print(f"| {title} | {many.seconds / few.seconds:.1f} | {many.megabytes / few.megabytes:.1f} |")


def main(scratch: Path) -> None:
    print("| project | compiler | `hone check` | ratio | warm to cold |")
    print("| --- | --: | --: | --: | --: |")
    if sys.argv[1:]:
        return compare(sys.argv[1], scratch, json.loads(Path(sys.argv[1]).read_text()))
    compare("C, three candidates in every four functions", scratch, generated(scratch, 10, 5))
    if shutil.which("nvcc"):
        sources = sorted(REPOSITORY.glob("tests/end-to-end/programs/restrict/*.cu"))
        compare("CUDA test programs", scratch, [entry_for(path) for path in sources[::2]])
    print("\n| ten times as many | time | memory |\n| --- | --: | --: |")
    grow("units, 10 to 100", scratch, generated(scratch, 10, 1), generated(scratch, 100, 1))
    grow("functions in a file, 100 to 1,000", scratch, generated(scratch, 1, 25),
         generated(scratch, 1, 250))


if __name__ == "__main__":
    if "HONE" not in os.environ:
        subprocess.run([REPOSITORY / "scripts/build"], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
