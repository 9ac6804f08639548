"""Measures an exported folder: times on a GPU, or else counts of loads and stores."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from ..timing import REPOSITORY, build, require_same, run
from . import ptx
from .export import VARIANTS
from .ptx import Accesses

Counts = dict[str, dict[str, Accesses]]  # By kernel and variant.


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    return subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout.startswith(b"GPU ")


def time_on_gpu(folder: Path) -> str:
    """The table that the folder's own script prints."""
    return run(folder / "run").stdout


def _ptx(folder: Path, variant: str) -> dict[str, Accesses]:
    """Of loops that are not unrolled, so that the figures are those of one iteration."""
    (folder / "rolled.h").write_text('#include "bench.h"\n#define for _Pragma("unroll 1") for\n')
    blanket = ["--restrict"] if variant == "blanket" else []
    build("nvcc", "-ptx", "-arch=sm_80", "-fmad=false", *blanket, "-include", "rolled.h",
          f"{variant}.cu", cwd=folder)
    return ptx.accesses_in_loops((folder / f"{variant}.ptx").read_text())


def _entry(entries: dict[str, Accesses], kernel: str) -> Accesses:
    """That of hone's clone, if there is one."""
    stem = kernel.replace("-", "_") + "_kernel"
    return next(accesses for name in (f"{stem}_restrict", stem)
                for mangled, accesses in entries.items() if f"{len(name)}{name}" in mangled)


def _emulated(folder: Path, kernels: list[str]) -> Path:
    """Clang has no --restrict, so this spells out what it means."""
    for kernel in kernels:
        source = (folder / kernel / "kernel.cu").read_text()
        (folder / kernel / "blanket.cu").write_text(
            re.sub(r"__global__[^{]*", lambda head: head[0].replace("*", "*__restrict__ "), source))
    spelled = (folder / "blanket.cu").read_text().replace("/kernel.cu", "/blanket.cu")
    (folder / "spelled.cu").write_text(spelled)
    build(REPOSITORY / "tests/cuda-on-cpu/build", "--count", "-DHONE_TRACE", "-o", "emulated",
          "main.cpp", "original.cu", "spelled.cu", "hone.cu", "reference.cu", cwd=folder)
    return folder / "emulated"


def _executed(program: Path, kernel: str) -> dict[str, Accesses]:
    runs = {variant: run(program, kernel, variant) for variant in VARIANTS}
    require_same({f"{kernel} {variant}": done.stdout for variant, done in runs.items()})
    if " original\n" in runs["hone"].stderr:
        sys.exit(f"{kernel}: the guard failed, so the clone's PTX would be no measure")
    return {variant: Accesses(*map(int, re.findall(r"(?:loads|stores)=(\d+)", done.stderr)))
            for variant, done in runs.items()}


def executed(folder: Path, kernels: list[str]) -> Counts:
    program = _emulated(folder, kernels)
    return {kernel: _executed(program, kernel) for kernel in kernels}


def in_loops(folder: Path, kernels: list[str]) -> Counts:
    entries = {variant: _ptx(folder, variant) for variant in VARIANTS}
    return {kernel: {variant: _entry(entries[variant], kernel) for variant in VARIANTS}
            for kernel in kernels}
