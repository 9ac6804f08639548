"""Finds and runs the programs that a build needs."""

import shutil
import subprocess
from pathlib import Path

CLANG = "clang++-22"


class BuildError(Exception):
    """A failure that the user has yet to be told about."""


def run(*command: str | Path, stdin: str | None = None) -> str:
    """Returns the command's standard output. Its diagnostics go straight to the user."""
    try:
        # Latin-1 passes every byte through unchanged.
        return subprocess.run(
            command, input=stdin, stdout=subprocess.PIPE, encoding="latin-1", check=True
        ).stdout
    except FileNotFoundError:
        raise BuildError(f"{command[0]} is not on PATH") from None


def find_toolkit() -> Path:
    """The root of the CUDA toolkit that nvcc belongs to."""
    if not shutil.which("nvcc"):
        raise BuildError("nvcc is not on PATH")
    return Path(run(Path(__file__).resolve().parents[1] / "toolkit").rstrip("\n"))
