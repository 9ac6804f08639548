"""Compares hone's output with the original and with a tuned reference. See docs/benchmarks.md."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ..timing import REPOSITORY, allow_deep_recursion
from . import chart, cuda, host, tables
from .export import export
from .suite import CUDA, HOST

PAGE = REPOSITORY / "docs/benchmarks.md"
BEGIN, END = "<!-- scripts/bench --update-docs writes from here -->\n", "<!-- to here -->\n"


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="host, cuda, or a kernel, such as host/gemm; by default all")
    parser.add_argument("--rounds", type=int, default=21, metavar="N", help="runs of each program")
    parser.add_argument("--chart", type=Path, default=REPOSITORY / "build/benchmarks.svg",
                        metavar="FILE", help="by default build/benchmarks.svg")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build here, and keep it")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--update-docs", action="store_true",
                      help="write the tables and the chart into the manual")
    mode.add_argument("--export", type=Path, metavar="DIR",
                      help="only write the CUDA kernels as a folder that needs just nvcc")
    options = parser.parse_args()

    names = options.names or ["host", "cuda"]
    known = ["host", "cuda", *(f"host/{k.name}" for k in HOST), *(f"cuda/{k}" for k in CUDA)]
    options.host = [k for k in HOST if "host" in names or f"host/{k.name}" in names]
    options.cuda = [k for k in CUDA if "cuda" in names or f"cuda/{k}" in names]
    if unknown := [name for name in names if name not in known]:
        parser.error(f"unknown name {unknown[0]}; choose from {', '.join(known)}")
    if options.rounds < 2:
        parser.error("a spread takes at least 2 rounds")
    if options.update_docs and (options.names or not shutil.which("nvcc")):
        parser.error("--update-docs takes all kernels, and nvcc on PATH")
    if options.export and not options.cuda:
        parser.error("--export takes at least one CUDA kernel")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists")
    if options.update_docs:
        options.chart = PAGE.with_suffix(".svg")
    return options


def host_section(options: argparse.Namespace, scratch: Path) -> str:
    os.environ["OMP_NUM_THREADS"] = "1"
    allow_deep_recursion()
    timings = []
    for kernel in options.host:
        print(f"bench: host/{kernel.name}", file=sys.stderr)
        timings.append(host.measure(kernel, scratch / "host" / kernel.name, options.rounds))
    options.chart.parent.mkdir(parents=True, exist_ok=True)
    options.chart.write_text(chart.draw(timings), encoding="utf-8")
    print(f"bench: drew {options.chart}", file=sys.stderr)
    return tables.host(timings, options.rounds)


def cuda_section(kernels: list[str], folder: Path) -> str:
    if not shutil.which("nvcc"):
        return "Skipped CUDA, because nvcc is not on PATH.\n"
    print("bench: cuda", file=sys.stderr)
    export(kernels, folder)
    ran = (cuda.time_on_gpu(folder) if cuda.has_gpu()
           else tables.executed(cuda.executed(folder, kernels)))
    return f"{ran}\n{tables.in_loops(cuda.in_loops(folder, kernels))}"


def update_page(results: str) -> None:
    page = PAGE.read_text(encoding="utf-8")
    before, after = page[:page.index(BEGIN)], page[page.index(END):]
    PAGE.write_text(f"{before}{BEGIN}\n{results}\n{after}", encoding="utf-8")


def main() -> None:
    options = parse()
    if options.export:
        export(options.cuda, options.export.resolve())
        print(f"On a machine with a GPU, start {options.export / 'run'}")
        return
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(options.keep or temporary).resolve()
        sections = [host_section(options, scratch)] if options.host else []
        sections += [cuda_section(options.cuda, scratch / "cuda")] if options.cuda else []
    results = "\n".join(sections)
    print(results, end="")
    if options.update_docs:
        update_page(results)


if __name__ == "__main__":
    main()
