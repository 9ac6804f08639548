"""Times a host kernel: the original, hone's output and the reference."""

import json
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from ..timing import COMPILERS, FLAGS, Ratio, alternate, build, run
from .rewriting import rewrite
from .suite import PROGRAMS, HostKernel

SOURCES = PROGRAMS / "host"
# Otherwise the place where a loop happens to land counts as a gain or a loss.
ALIGNED = ["-falign-functions=64", "-falign-loops=64"]
HEATS = 5


@dataclass(frozen=True)
class Timing:
    kernel: HostKernel
    rewrite: str
    compilers: list[str]  # The best for the original, for hone's output and for the reference.
    seconds: float  # Of the original.
    hone: Ratio  # The original's time over hone's.
    reference: Ratio  # The original's time over the reference's.
    gap: Ratio  # hone's time over the reference's.
    least: float  # hone's least speed-up with one compiler for both, in the heats.


class _Builds:
    """The programs of one kernel, in a folder of their own."""

    def __init__(self, kernel: HostKernel, folder: Path) -> None:
        self.kernel = kernel
        self.folder = folder
        shutil.copytree(SOURCES / kernel.name, folder)
        [self.original] = folder.glob("kernel.*")
        self.driver = self.original.with_stem("driver")
        self.support = [self.driver, shutil.copy(SOURCES / "bench.c", folder / "bench.c")]
        for source in self.support:
            build(*self._command("GCC"), "-c", source, cwd=folder)

    def _command(self, compiler: str) -> list[str]:
        on_host = ["-foffload=disable"] if compiler == "GCC" else []
        return [*COMPILERS[compiler], *FLAGS, *ALIGNED, *self.kernel.flags, *on_host,
                f"-I{SOURCES}"]

    def rewrite(self, compiler: str) -> tuple[Path, str]:
        """hone's output for this compiler's command, and the names of the rewrites in it."""
        rewritten = shutil.copy(self.original, self.original.with_stem("hone"))
        database = [
            {"directory": str(self.folder), "file": str(source),
             "arguments": [*self._command(compiler), "-c", str(source)]}
            for source in [rewritten, *self.support]
        ]
        (self.folder / "compile_commands.json").write_text(json.dumps(database))
        made = rewrite(rewritten, *self.kernel.options)
        return rewritten.rename(rewritten.with_stem(f"hone-{compiler}")), made

    def passes_guard(self, source: Path, compiler: str) -> bool:
        traced = self.program(source, compiler, "-O0", "-DHONE_TRACE", "-DHONE_ALWAYS")
        return " original\n" not in run(traced).stderr

    def program(self, source: Path, compiler: str, *flags: str) -> Path:
        program = self.folder / f"{source.stem}{''.join(flags)}.{compiler}"
        objects = [each.with_suffix(".o") for each in self.support]
        build(*self._command(compiler), *flags, source, *objects, "-lm", "-o", program)
        return program


def measure(kernel: HostKernel, folder: Path, rounds: int) -> Timing:
    builds = _Builds(kernel, folder)
    outputs = {name: builds.rewrite(name) for name in COMPILERS}
    variants = [
        [builds.program(builds.original, name) for name in COMPILERS],
        [builds.program(source, name) for name, (source, _) in outputs.items()],
        [builds.program(builds.original.with_stem("reference"), name) for name in COMPILERS],
    ]

    # The winners are timed afresh, since the luck that helps to win would bias the figures.
    heats = alternate((program for variant in variants for program in variant), HEATS)
    best = [min(variant, key=lambda program: min(heats[program])) for variant in variants]
    original, honed, reference = alternate(best, rounds).values()
    least = min(min(heats[old]) / min(heats[new]) for old, new in zip(variants[0], variants[1]))
    compilers = [program.suffix[1:] for program in best]
    source, made = outputs[compilers[1]]
    if not builds.passes_guard(source, compilers[1]):
        made += ", guard failed"
    return Timing(
        kernel, made, compilers, statistics.median(original),
        Ratio.of(original, honed), Ratio.of(original, reference), Ratio.of(honed, reference),
        least,
    )
