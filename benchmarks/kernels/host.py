"""Times a host kernel: the original, hone's output and the reference."""

import json
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from ..timing import COMPILERS, FLAGS, Ratio, alternate, build, run
from .rewriting import rewrite
from .suite import OPENACC, PROGRAMS, HostKernel

SOURCES = PROGRAMS / "host"
# Otherwise the place where a loop happens to land counts as a gain or a loss.
ALIGNED = ["-falign-functions=64", "-falign-loops=64"]
HEATS = 3


@dataclass(frozen=True)
class Timing:
    kernel: HostKernel
    rewrite: str
    compilers: list[str]  # The best for the original, for hone's output and for the reference.
    seconds: float  # Of the original.
    hone: Ratio  # The original's time over hone's.
    reference: Ratio  # The original's time over the reference's.
    gap: Ratio  # hone's time over the reference's.


class _Builds:
    """The programs of one kernel, in a folder of their own."""

    def __init__(self, kernel: HostKernel, folder: Path) -> None:
        self.kernel = kernel
        self.folder = folder
        shutil.copytree(SOURCES / kernel.name, folder)
        [self.original] = folder.glob("kernel.*")
        self.driver = self.original.with_stem("driver")
        self.rewritten = shutil.copy(self.original, self.original.with_stem("hone"))
        self.support = [self.driver, shutil.copy(SOURCES / "bench.c", folder / "bench.c")]
        for source in self.support:
            build(*self._command("GCC"), "-c", source, cwd=folder)

    def _command(self, compiler: str) -> list[str]:
        # Clang makes no parallel code of OpenACC, and knows no -foffload.
        flags = () if compiler != "GCC" and self.kernel.flags == OPENACC else self.kernel.flags
        return [*COMPILERS[compiler], *FLAGS, *ALIGNED, *flags, f"-I{SOURCES}"]

    def rewrite(self) -> str:
        database = [
            {"directory": str(self.folder), "file": str(source),
             "arguments": [*self._command("GCC"), "-c", str(source)]}
            for source in [self.rewritten, *self.support]
        ]
        (self.folder / "compile_commands.json").write_text(json.dumps(database))
        made = rewrite(self.rewritten, *self.kernel.options)
        traced = self.program(self.rewritten, "GCC", "-DHONE_TRACE")
        return made + (", guard failed" if " original\n" in run(traced).stderr else "")

    def program(self, source: Path, compiler: str, *flags: str) -> Path:
        program = self.folder / f"{source.stem}{''.join(flags)}.{compiler}"
        objects = [each.with_suffix(".o") for each in self.support]
        build(*self._command(compiler), *flags, source, *objects, "-lm", "-o", program)
        return program


def measure(kernel: HostKernel, folder: Path, rounds: int) -> Timing:
    builds = _Builds(kernel, folder)
    made = builds.rewrite()
    sources = [builds.original, builds.rewritten, builds.original.with_stem("reference")]
    variants = [[builds.program(source, name) for name in COMPILERS] for source in sources]

    # The winners are timed afresh, since the luck that helps to win would bias the figures.
    heats = alternate((program for variant in variants for program in variant), HEATS)
    best = [min(variant, key=lambda program: min(heats[program])) for variant in variants]
    original, honed, reference = alternate(best, rounds).values()
    return Timing(
        kernel, made, [program.suffix[1:] for program in best], statistics.median(original),
        Ratio.of(original, honed), Ratio.of(original, reference), Ratio.of(honed, reference),
    )
