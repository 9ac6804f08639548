"""Writes the CUDA kernels, in all variants, as a folder that needs only nvcc."""

import shutil
from pathlib import Path

from .rewriting import rewrite
from .suite import PROGRAMS

SOURCES = PROGRAMS / "cuda"
# Each variant's file in a kernel's folder. `blanket` is built with `nvcc --restrict`.
VARIANTS = {"original": "kernel", "blanket": "kernel", "hone": "hone", "reference": "reference"}


def _unit(variant: str, kernels: list[str]) -> str:
    """All kernels in one unit, since nvcc takes longer over its headers than over them."""
    includes = [f'#include "{kernel}/{stem}.cu"\n'
                for kernel in kernels for stem in (VARIANTS[variant], "driver")]
    return (f'#include "bench.h"\n\nnamespace {variant}_variant {{\n'
            f'static const char variant[] = "{variant}";\n{"".join(includes)}}}\n')


def export(kernels: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in "bench.h", "main.cpp", "run":
        shutil.copy(SOURCES / name, folder)
    for kernel in kernels:
        copy = shutil.copytree(SOURCES / kernel, folder / kernel, dirs_exist_ok=True)
        source = shutil.copy(copy / "kernel.cu", copy / "hone.cu")
        rewrite(source, "--inline-helpers", "--", "nvcc", "-fmad=false")
    for variant in VARIANTS:
        (folder / f"{variant}.cu").write_text(_unit(variant, kernels))
