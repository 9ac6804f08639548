#!/usr/bin/python3
"""Prints how long `hone lsp` takes from an edit to its diagnostics, beside `clang -fsyntax-only`.

Times are wall times, the medians of seven alternating rounds.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / each) for each in (".", "tests/end-to-end")]

from benchmarks.timing import REPOSITORY, hone, run  # noqa: E402
from lsp_client import Client, change, opening  # noqa: E402

ROUNDS = 7
PROGRAMS = REPOSITORY / "tests/end-to-end/programs"
LIBRARY = "".join(f"#include <{name}>\n" for name in ("algorithm", "iostream", "map", "vector"))


def measure(folder: Path, title: str, name: str, text: str, compiler: str) -> None:
    path = folder / name
    path.write_text(text)
    entry = {"directory": str(folder), "file": name, "arguments": [compiler, "-O2", name]}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    syntax_only = run(hone(), "flags", cwd=folder).stdout.replace("&& clang ", "&& clang-22 -w ")
    client = Client(hone(), folder)
    client.send(opening(path, text))
    if not any("can be rewritten" in each["message"] for each in client.diagnostics(path, 1)):
        sys.exit(f"{title}: nothing to rewrite")
    clang, server = [], []
    for version in range(2, 2 + ROUNDS):
        start = time.perf_counter()
        run("sh", "-c", syntax_only)
        middle = time.perf_counter()
        client.send(change(path, version, text + f"int edit_{version};\n"))
        client.diagnostics(path, version)
        clang.append(middle - start)
        server.append(time.perf_counter() - middle)
    client.close()
    base, own = statistics.median(clang), statistics.median(server)
    print(f"| {title} | {base:.2f} s | {2 * base + 0.2:.2f} s | {own:.2f} s |")


if __name__ == "__main__":
    print("| file | Clang | twice that, plus 0.2 s | `hone lsp` |\n| --- | --: | --: | --: |")
    plain = (PROGRAMS / "sum.c").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), "C, one candidate", "a.c", plain, "gcc")
        measure(Path(scratch), "C++ with library headers", "a.cpp", LIBRARY + plain, "g++")
        measure(Path(scratch), "CUDA", "a.cu", (PROGRAMS / "rows.cu").read_text(), "nvcc")
        for argument in sys.argv[1:]:
            source = Path(argument)
            compiler = "nvcc" if source.suffix == ".cu" else "gcc"
            measure(Path(scratch), source.name, source.name, source.read_text(), compiler)
